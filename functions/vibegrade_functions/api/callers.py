"""Access rules as FastAPI dependencies. The operator is allowed everything."""

from typing import Annotated, Any

from fastapi import Depends
from fastapi.security import APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer

from vibegrade.wiring import sql
from vibegrade_functions.access import Caller, Role, identify

_key = APIKeyHeader(name="X-API-Key", auto_error=False)
_bearer = HTTPBearer(auto_error=False)


def credential(
    key: Annotated[str | None, Depends(_key)],
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> str | None:
    return key or (bearer.credentials if bearer else None)


def allow(*roles: Role) -> Any:
    def caller(given: Annotated[str | None, Depends(credential)]) -> Caller:
        identified = identify(given, sql.sessions())
        identified.require_role(*roles)
        return identified

    return Depends(caller)


# Those who take part in an exam, and those who may also read about it.
Participant = Annotated[Caller, allow("service", "candidate")]
Reader = Annotated[Caller, allow("service", "reviewer", "candidate")]
