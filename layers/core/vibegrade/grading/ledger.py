"""The stored submissions, and the moves between their statuses."""

from collections.abc import Callable
from dataclasses import dataclass

from vibegrade.exam.base import now
from vibegrade.exam.documents import Documents, Key
from vibegrade.exam.errors import Conflict, NotFound
from vibegrade.exam.submissions import Attempt, Failure, Standing, Status, Submission


@dataclass(frozen=True)
class Ledger:
    documents: Documents

    def add(self, submission: Submission) -> Submission:
        """Store the submission, or return the one that already has its id."""
        if self.documents.create(_key(submission.id, "submission"), submission):
            return submission
        return self.get(submission.id)

    def discard(self, submission_id: int) -> None:
        self.documents.delete(_key(submission_id, "submission"))

    def get(self, submission_id: int) -> Submission:
        if submission := self.documents.get(_key(submission_id, "submission"), Submission):
            return submission
        raise NotFound(f"There is no submission {submission_id}.", code="SUBMISSION_NOT_FOUND")

    def standing(self, submission_id: int) -> Standing:
        stored = self.documents.get(_key(submission_id, "standing"), Standing)
        return stored or Standing(since=self.get(submission_id).submitted_at)

    def move(self, attempt: Attempt, status: Status, failure: Failure | None = None) -> Standing:
        """Nothing undoes DONE, and an attempt that was replaced changes nothing."""

        def moved(current: Standing) -> Standing:
            if current.status == "DONE" or current.attempt != attempt.attempt:
                return current
            return current.model_copy(update={"status": status, "failure": failure, "since": now()})

        return self._change(attempt.submission_id, moved)

    def requeue(self, submission_id: int) -> Standing:
        def requeued(current: Standing) -> Standing:
            if current.status == "DONE":
                raise Conflict("The submission is already graded.", code="ALREADY_GRADED")
            if current.status != "FAILED":
                return current
            return Standing(attempt=current.attempt + 1, since=now())

        return self._change(submission_id, requeued)

    def _change(self, submission_id: int, change: Callable[[Standing], Standing]) -> Standing:
        return self.documents.update(
            _key(submission_id, "standing"),
            Standing,
            lambda stored: change(stored or self.standing(submission_id)),
        )


def _key(submission_id: int, name: str) -> Key:
    return Key(f"submission/{submission_id}", name)
