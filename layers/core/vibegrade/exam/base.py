"""The base of our typed values, and the helpers for ids and times."""

import secrets
from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict, ValidationError

# Clear of Spring's ids, and still exact in JavaScript.
_FIRST_MINTED_ID = 2**52


class Value(BaseModel):
    """An immutable, validated value. Schemas are built on first use, for short cold starts."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def mint_id() -> int:
    return _FIRST_MINTED_ID + secrets.randbelow(_FIRST_MINTED_ID)


def now() -> datetime:
    return datetime.now(UTC)


def explain(error: ValidationError) -> str:
    """Name each bad field and the reason, without repeating its value."""
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}".lstrip(
            ": "
        )
        for fault in error.errors()[:5]
    )
