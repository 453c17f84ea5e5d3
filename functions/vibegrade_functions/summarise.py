"""Renew the tutor's notes on a long session."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from vibegrade.tutor.summary import NoteTaker
from vibegrade.wiring import engines, sql


def handler(event: dict[str, int], _context: LambdaContext) -> None:
    engine, timeout = engines.chat_engine(), engines.model_timeout()
    NoteTaker(sql.sessions()).catch_up(event["session_id"], engine, timeout=timeout)
