"""Logs. They carry ids and figures, and never a candidate's text."""

from aws_lambda_powertools import Logger

logger = Logger(service="vibegrade")
