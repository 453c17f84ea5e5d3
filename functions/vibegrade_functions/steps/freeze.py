"""Fix what this attempt grades, and tell the state machine what there is to do, and when."""

import math

from vibegrade.grading.debate import DEBATERS, ROUNDS
from vibegrade.grading.freezing import freeze
from vibegrade.wiring import pacing, sql, stores
from vibegrade_functions.steps.step import Event, State, step


@step(Event)
def handler(event: Event) -> State:
    ledger = stores.ledger()
    current = sql.grades().latest(event.submission_id) if event.is_preview else None
    if not event.is_preview and ledger.move(event, "RUNNING").status == "DONE":
        return {"graded": True}
    submission = ledger.get(event.submission_id)
    dossier = freeze(submission, stores.worksheet(event), sql.sessions(), sql.catalog(), current)
    runs = len(dossier.problem.problem.cases) + 2  # The empty program and the syntax check.
    return {
        "graded": False,
        "wait": math.ceil(pacing.quota().admit(calls=dossier.model_calls, runs=runs)),
        "turns": dossier.turns,
        "has_debate": dossier.has_debate,
        "rounds": ROUNDS,
        "debaters": DEBATERS,
    }
