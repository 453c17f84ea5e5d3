"""Review the code."""

from vibegrade.wiring import engines
from vibegrade_functions.steps.step import Event, step


@step(Event)
def handler(event: Event) -> None:
    engines.examiners(event, waited=event.throttled).review_code()
