"""The step that turns the findings into a stored grade."""

from vibegrade.exam.base import now
from vibegrade.exam.engine import Usage
from vibegrade.exam.submissions import Submission
from vibegrade.grading.casework import TRANSCRIPT, Casework
from vibegrade.grading.grade import Grade, Grades
from vibegrade.grading.scoring import final_scores
from vibegrade.grading.worksheet import Worksheet


def aggregate(submission: Submission, sheet: Worksheet, grades: Grades) -> None:
    """A missing output raises, so no grade is ever made from part of the work."""
    dossier, work, transcript = sheet.dossier, Casework(sheet), sheet.need(TRANSCRIPT)
    findings = work.findings()
    grade = Grade(
        submission=submission.model_copy(update={"session_id": transcript.session_id}),
        graded_at=now(),
        problem_title=dossier.problem.problem.title,
        problem_version=dossier.problem.version,
        policy=dossier.policy,
        locale=dossier.locale,
        findings=findings,
        scores=final_scores(findings.parts(dossier.policy), dossier.policy),
        calls=work.calls(),
        chat_usage=sum((call.usage for turn in transcript.turns for call in turn.calls), Usage()),
    )
    grades.add(grade, transcript)
