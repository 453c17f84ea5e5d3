"""Renew the tutor's notes on a long session."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from vibegrade.tutor.summary import NoteTaker
from vibegrade.wiring import engines, sql
from vibegrade_functions.telemetry import note, observed


@observed
def handler(event: dict[str, int], _context: LambdaContext) -> dict[str, int]:
    session_id, note_taker = event["session_id"], NoteTaker(sql.sessions())
    note(session_id=session_id)
    engine, timeout = engines.chat_engine(), engines.model_timeout()
    note_taker.catch_up(session_id, engine, timeout=timeout)
    return {"turns_covered": note_taker.notes(session_id).turns_covered}
