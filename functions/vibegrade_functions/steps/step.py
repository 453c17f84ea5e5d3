"""What every step does around its own work."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

from aws_lambda_powertools.utilities.typing import LambdaContext
from pydantic import ConfigDict

from vibegrade.exam.errors import Throttled
from vibegrade.exam.submissions import Attempt
from vibegrade_functions.telemetry import logger

State = dict[str, Any]
Handler = Callable[[State, LambdaContext], State]

_DEFAULT_WAIT_SECONDS = 5
_LONGEST_THROTTLING_SECONDS = 600


class Event(Attempt):
    model_config = ConfigDict(extra="ignore")

    # Seconds that this step has so far waited on a quota.
    throttled: int = 0


EventT = TypeVar("EventT", bound=Event)


def step(kind: type[EventT]) -> Callable[[Callable[[EventT], State | None]], Handler]:
    """The handler returns the state that it was given, with what the work adds to it.

    A positive `wait` makes the state machine wait that long and call the step again, which is how
    a server's retry delay is honoured without a sleeping Lambda.
    """

    def decorate(work: Callable[[EventT], State | None]) -> Handler:
        def handler(state: State, context: LambdaContext) -> State:
            event = kind.model_validate(state)
            ids = {"function": context.function_name, "submission_id": event.submission_id}
            try:
                added = work(event) or {}
            except Throttled as error:
                if event.throttled >= _LONGEST_THROTTLING_SECONDS:
                    raise
                wait = max(1, math.ceil(error.retry_after or _DEFAULT_WAIT_SECONDS))
                wait = min(wait, _LONGEST_THROTTLING_SECONDS)
                logger.info("Throttled", extra=ids | {"wait": wait})
                return state | {"wait": wait, "throttled": event.throttled + wait}
            except Exception:
                logger.exception("The step failed", extra=ids)
                raise
            logger.info("The step ran", extra=ids)
            return state | {"wait": 0, "throttled": 0} | added

        return handler

    return decorate
