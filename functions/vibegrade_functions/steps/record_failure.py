"""Mark the submission FAILED, with a cause that is safe to show."""

import json

from vibegrade.exam import errors
from vibegrade.exam.submissions import Failure
from vibegrade.grading.proposals import Proposals
from vibegrade.wiring import stores
from vibegrade_functions.steps.step import Event, step

_TIMEOUTS = {"States.Timeout", "Sandbox.Timedout", "Lambda.Unknown"}


class FailureEvent(Event):
    # As a Catch gives it: {"Error": the exception's name, "Cause": Lambda's report of it}.
    caught: dict[str, str | None]


@step(FailureEvent)
def handler(event: FailureEvent) -> None:
    failure = _failure(event.caught.get("Error") or "", event.caught.get("Cause") or "")
    if event.is_preview:
        Proposals(stores.table()).fail(event, failure.message)
    else:
        stores.ledger().move(event, "FAILED", failure)


def _failure(name: str, cause: str) -> Failure:
    ours = getattr(errors, name, None)
    if isinstance(ours, type) and issubclass(ours, errors.VibegradeError):
        return Failure(code=ours.code, message=json.loads(cause)["errorMessage"])
    if name in _TIMEOUTS:
        return Failure(code=errors.Unavailable.code, message="A grading step ran out of time.")
    if name.startswith("Lambda."):
        return Failure(code=errors.Unavailable.code, message="Lambda could not run a grading step.")
    return Failure(code=errors.VibegradeError.code, message="A grading step failed unexpectedly.")
