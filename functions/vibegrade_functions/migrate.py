"""Bring the database's schema up to date."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from vibegrade.adapters.sql.migrations import migrate
from vibegrade.wiring import sql


def handler(_event: dict[str, Any], _context: LambdaContext) -> None:
    migrate(sql.database())
