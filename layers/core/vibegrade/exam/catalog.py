"""Where the features look up what an examiner has set."""

from typing import Protocol

from vibegrade.exam.policy import Overrides, Policy, resolve_policy
from vibegrade.exam.problems import ProblemVersion


class Catalog(Protocol):
    def problem(self, spec_id: int) -> ProblemVersion:
        """The latest version. Raises NotFound."""

    def exam_policy(self, exam_id: int) -> Overrides: ...


def problem_and_policy(
    catalog: Catalog, *, spec_id: int, exam_id: int
) -> tuple[ProblemVersion, Policy]:
    version = catalog.problem(spec_id)
    return version, resolve_policy(version.problem.policy, catalog.exam_policy(exam_id))
