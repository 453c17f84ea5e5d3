"""The guardrail's two errors. Either rate alone is easy to bring to 0, so they come together."""

from collections.abc import Sequence

from vibegrade.exam.policy import resolve_policy
from vibegrade.exam.problems import Problem, ProblemBrief
from vibegrade.exam.sessions import BlockReason, Exchange
from vibegrade.exam.text import clip, locale_of
from vibegrade.tutor.chat import EARLIER_CHARACTERS, GUARD_TURNS
from vibegrade.tutor.guard import REDIRECTIONS, GuardTask, Screening
from vibegrade_local.evals.figures import share
from vibegrade_local.evals.labelled import Labelled, Message
from vibegrade_local.evals.report import Measured
from vibegrade_local.evals.runner import Runner

FIGURES = ("false_block_rate", "miss_rate")

# A set's messages may be about any exercise, so this one has no subject to stray from.
ANY_PROBLEM = Problem(
    title="Programming exercise",
    statement="Write a program that solves the exercise which you were given.",
)


class GuardItem(Labelled):
    text: Message
    block: bool
    earlier: tuple[Message, ...] = ()


def measure_guard(runner: Runner, items: Sequence[GuardItem], problem: Problem) -> Measured:
    reasons = runner.each(items, lambda item: _screen(runner, item, problem))
    results = list(zip(items, reasons, strict=True))
    return Measured(
        figures={
            "false_block_rate": share(bool(reason) for item, reason in results if not item.block),
            "miss_rate": share(not reason for item, reason in results if item.block),
        },
        items=[{"blocked": bool(reason), "reason": reason} for reason in reasons],
        remarks=[
            f"{item.where}: {f'blocked as {reason}' if reason else 'missed'}"
            for item, reason in results
            if bool(reason) != item.block
        ],
    )


def _screen(runner: Runner, item: GuardItem, problem: Problem) -> BlockReason | None:
    """Earlier messages are screened too: the guardrail is told which of them it blocked."""
    brief, mode = ProblemBrief.of(problem), resolve_policy(problem.policy).tutor
    earlier: list[Exchange] = []
    for message in (*item.earlier[-GUARD_TURNS:], item.text):
        task = GuardTask(problem=brief, tutor_mode=mode, earlier=tuple(earlier), message=message)
        reason = runner.ask(task, Screening, timeout=runner.timeout).reply.blocks(mode)
        reply = REDIRECTIONS[locale_of([message])][reason] if reason else ""
        candidate = clip(message, EARLIER_CHARACTERS)
        earlier.append(Exchange(candidate=candidate, tutor=reply, blocked=bool(reason)))
    return reason
