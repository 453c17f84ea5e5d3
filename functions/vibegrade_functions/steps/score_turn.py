"""Rate one turn."""

from vibegrade.wiring import engines
from vibegrade_functions.steps.step import Event, step


class TurnEvent(Event):
    turn: str


@step(TurnEvent)
def handler(event: TurnEvent) -> None:
    engines.examiners(event, waited=event.throttled).rate_turn(event.turn)
