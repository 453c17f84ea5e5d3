"""What HTTP and WebSocket callers are shown alike."""

from pydantic import BaseModel

from vibegrade.exam.errors import Misconfigured, VibegradeError
from vibegrade.exam.sessions import Turn
from vibegrade.exam.text import count_tokens


class TokenCounts(BaseModel):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


def token_counts(turn: Turn) -> TokenCounts:
    return TokenCounts(
        prompt_tokens=count_tokens(turn.prompt),
        completion_tokens=count_tokens(turn.reply),
        total_tokens=turn.tokens,
    )


def public_message(error: VibegradeError) -> str:
    """Spring shows error bodies to candidates, who are not to learn of our settings."""
    return error.in_public if isinstance(error, Misconfigured) else str(error)
