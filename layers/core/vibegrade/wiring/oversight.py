"""Review, regrading and personal data."""

from vibegrade.adapters.aws.functions import invoke_later
from vibegrade.oversight.decisions import Decisions
from vibegrade.oversight.personal_data import PersonalData
from vibegrade.oversight.regrades import Regrades
from vibegrade.wiring import sql, stores
from vibegrade.wiring.settings import RegradeSettings


def decisions() -> Decisions:
    return Decisions(sql.grades(), sql.intake())


def regrades(worker_arn: str | None = None) -> Regrades:
    """The worker gives its own ARN, since a template cannot tell a function its own."""
    arn = worker_arn or RegradeSettings.load().vibegrade_regrade_arn
    return Regrades(
        sql.grades(), sql.intake(), lambda regrade_id: invoke_later(arn, {"regrade_id": regrade_id})
    )


def personal_data() -> PersonalData:
    grades, workflow = sql.grades(), stores.workflow()
    return PersonalData(
        sql.sessions(),
        sql.records(),
        grades,
        erase_grades=grades.erase,
        is_running=lambda attempt: workflow.state(attempt) == "running",
    )
