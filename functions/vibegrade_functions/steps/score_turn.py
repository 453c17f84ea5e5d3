"""Rate one turn."""

from vibegrade.wiring import engines
from vibegrade_functions.steps.step import Event, step


class TurnEvent(Event):
    turn: str


@step(TurnEvent)
def handler(event: TurnEvent) -> None:
    engines.examiners(event, has_waited=event.throttled > 0).rate_turn(event.turn)
