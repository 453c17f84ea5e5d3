"""Fix what this attempt grades, and tell the state machine what there is to do."""

from vibegrade.grading.debate import DEBATERS, ROUNDS
from vibegrade.grading.freezing import freeze
from vibegrade.wiring import sql, stores
from vibegrade_functions.steps.step import Event, State, step


@step(Event)
def handler(event: Event) -> State:
    ledger = stores.ledger()
    ledger.move(event, "RUNNING")
    submission = ledger.get(event.submission_id)
    dossier = freeze(submission, stores.worksheet(event), sql.sessions(), sql.catalog())
    return {
        "turns": dossier.turns,
        "has_debate": dossier.has_debate,
        "rounds": ROUNDS,
        "debaters": DEBATERS,
    }
