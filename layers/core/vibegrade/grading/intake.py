"""Taking a submission in, exactly once, and setting its grading going."""

from dataclasses import dataclass
from typing import Protocol

from vibegrade.exam import limits
from vibegrade.exam.base import mint_id, now
from vibegrade.exam.catalog import Catalog
from vibegrade.exam.errors import BadInput, Conflict
from vibegrade.exam.languages import language_named
from vibegrade.exam.problems import Problem, Program
from vibegrade.exam.session_log import SessionLog
from vibegrade.exam.sessions import Session
from vibegrade.exam.submissions import Attempt, Submission
from vibegrade.grading.ledger import Ledger


class Workflow(Protocol):
    def start(self, attempt: Attempt) -> None:
        """Starting an attempt a second time does nothing."""


@dataclass(frozen=True)
class Intake:
    sessions: SessionLog
    ledger: Ledger
    catalog: Catalog
    workflow: Workflow

    def submit(self, session: Session, *, code: str, language: str) -> Submission:
        """Refuses what the caller can still correct, and leaves the session open if so."""
        if not code.strip():
            raise BadInput("The code is empty.", code="EMPTY_CODE")
        problem = self.catalog.problem(session.spec_id).problem
        program = gradable_program(problem, code=code, language=language)
        if problem.allowed_languages and program.language not in problem.allowed_languages:
            raise BadInput(
                f"This problem does not allow {program.language}. "
                f"Use one of: {', '.join(problem.allowed_languages)}.",
                code="LANGUAGE_NOT_ALLOWED",
            )
        sent = Submission(
            id=mint_id(),
            session_id=session.id,
            exam_id=session.exam_id,
            participant_id=session.participant_id,
            spec_id=session.spec_id,
            language=program.language,
            code=code,
            submitted_at=now(),
        )
        # Stored before it closes the session, so that a closed session always has its code.
        submission = self.ledger.add(sent)
        first = self.sessions.close(session, sent.id)
        if first != sent.id:
            self.ledger.discard(sent.id)
            submission = _same_as(sent, self.ledger.get(first))
        self._start(submission.id)
        return submission

    def retry(self, submission_id: int) -> None:
        self.ledger.requeue(submission_id)
        self._start(submission_id)

    def _start(self, submission_id: int) -> None:
        standing = self.ledger.standing(submission_id)
        if standing.status == "QUEUED":
            self.workflow.start(Attempt(submission_id=submission_id, attempt=standing.attempt))


def gradable_program(problem: Problem, *, code: str, language: str) -> Program:
    limits.require_code_fits(code)
    program = Program(language=language_named(language).name, code=code)
    if not problem.cases:
        raise Conflict("The problem has no tests, so it cannot be graded.", code="NO_TESTS")
    return program


def _same_as(sent: Submission, stored: Submission) -> Submission:
    if (sent.code, sent.language) != (stored.code, stored.language):
        raise Conflict(
            f"Submission {stored.id} was already made, with other code or another language.",
            code="ALREADY_SUBMITTED",
        )
    return stored
