"""A grade: the scores together with all the evidence that they follow from."""

from datetime import datetime
from typing import Protocol

from vibegrade.exam.base import Value
from vibegrade.exam.engine import Call, Usage
from vibegrade.exam.policy import Policy
from vibegrade.exam.sessions import Turn
from vibegrade.exam.submissions import Submission
from vibegrade.exam.text import Locale
from vibegrade.grading.analysis.results import Analysis
from vibegrade.grading.debate import Debate
from vibegrade.grading.judging.results import Judgement
from vibegrade.grading.judging.scores import correctness, performance
from vibegrade.grading.review import Review
from vibegrade.grading.scoring import FinalScores, Parts, Quality
from vibegrade.grading.turns import RatedTurn


class Findings(Value):
    turns: tuple[RatedTurn, ...]
    judgement: Judgement
    analysis: Analysis
    # None when no code was submitted.
    review: Review | None
    # None when no turn was rated.
    debate: Debate | None

    def parts(self, policy: Policy) -> Parts:
        return Parts(
            turn_scores=tuple(turn.score(policy) for turn in self.turns),
            holistic=self.debate.holistic_score if self.debate else None,
            r4=self.debate.ruling.r4_context_maintenance_score if self.debate else None,
            correctness=correctness(self.judgement),
            performance=performance(self.judgement),
            quality=self._quality(),
        )

    def _quality(self) -> Quality | None:
        analysis = self.analysis
        if analysis.complexity is None:
            return None
        return Quality(
            avg_cc=analysis.complexity.avg_cc,
            delta_cc_pct=analysis.delta_cc_pct,
            ast_matched=all(p.matched for p in analysis.patterns) if analysis.patterns else None,
        )


class Grade(Value):
    submission: Submission
    version: int = 1
    graded_at: datetime
    problem_title: str
    problem_version: int
    policy: Policy
    locale: Locale
    findings: Findings
    scores: FinalScores
    calls: tuple[Call, ...]
    chat_usage: Usage

    @property
    def provisional(self) -> bool:
        return any(call.engine == "rules" for call in self.calls)

    @property
    def usage(self) -> Usage:
        return sum((call.usage for call in self.calls), Usage())

    @property
    def flags(self) -> list[str]:
        """Reasons for a person to take a look. None of them changes a score."""
        findings = self.findings
        ran = findings.judgement.rejection is None
        reasons = {
            "unverified_evidence": any(turn.unverified for turn in findings.turns),
            "complexity_not_measured": ran and findings.analysis.complexity is None,
            "check_failed": not all(check.passed for check in findings.analysis.checks),
        }
        return [flag for flag, raised in reasons.items() if raised]


class Transcript(Value):
    session_id: int
    turns: tuple[Turn, ...]


class Grades(Protocol):
    def add(self, grade: Grade, transcript: Transcript) -> None:
        """A version that is already stored stays as it is."""

    def latest(self, submission_id: int) -> Grade | None: ...
