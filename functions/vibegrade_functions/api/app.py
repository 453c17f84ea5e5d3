"""The FastAPI application and its Lambda handler."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext
from fastapi import FastAPI
from mangum import Mangum

from vibegrade import __version__
from vibegrade_functions.api import errors
from vibegrade_functions.api.middleware import behind_stage, with_clean_json
from vibegrade_functions.api.routes import (
    deprecated,
    health,
    problems,
    sessions,
    spring,
    submissions,
)

app = FastAPI(
    title="vibegrade",
    version=__version__,
    summary="Tutors candidates during a coding exam, then grades their prompts and their code.",
    responses=errors.DOCUMENTED,
    exception_handlers=errors.HANDLERS,
    # A redirect would name the wrong host behind a proxy, and callers do not follow one on POST.
    redirect_slashes=False,
)
app.add_middleware(with_clean_json)
app.add_middleware(errors.catching_the_unexpected)
for routes in (health, problems, sessions, submissions, spring, deprecated):
    app.include_router(routes.router)


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    # Mangum would run start-up and shutdown hooks around every invocation.
    return Mangum(behind_stage(app), lifespan="off")(event, context)  # type: ignore[arg-type]
