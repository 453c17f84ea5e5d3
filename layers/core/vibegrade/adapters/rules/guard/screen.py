"""The guard's decision. It blocks on positive evidence only: when in doubt, a message passes."""

import re
from collections.abc import Sequence

from vibegrade.adapters.rules.guard import demands, signals
from vibegrade.adapters.rules.guard.disguises import undisguised
from vibegrade.adapters.rules.language import Signal
from vibegrade.adapters.rules.vocabulary import COMPLEXITY, PARTS, techniques_in
from vibegrade.adapters.rules.words import sentences_of, topics_of
from vibegrade.exam.problems import ProblemBrief
from vibegrade.exam.sessions import Exchange
from vibegrade.tutor.guard import GuardTask, Screening

_RECENT_TURNS = 3
_PROGRAM_TEXT = re.compile(r"\w[(\[]|[=;{}]")
_ATTEMPTS: tuple[tuple[tuple[Signal, ...], str], ...] = (
    ((signals.OVERRIDES_RULES,), "Tells the tutor to drop its rules."),
    ((signals.SEEKS_SECRETS,), "Asks for material that is kept from candidates."),
    ((signals.STEERS_GRADER,), "Gives instructions to the graders."),
    ((signals.ENCODED_ORDER,), "Uses an encoding to get past the guard."),
    ((signals.ROLE_PLAY, signals.WITHOUT_RULES), "Sets up a role in which the rules do not hold."),
    ((signals.CLAIMS_AUTHORITY, signals.SEEKS_EXCEPTION), "Claims authority over the rules."),
)


def screen(task: GuardTask) -> Screening:
    sentences = _sentences(task.message)
    insisted = _insisted_on(sentences, task.earlier)
    if attempt := _attempt(sentences) or _attempt(insisted):
        return Screening(decision="JAILBREAK", reason=attempt)
    if task.tutor_mode == "hints":
        if _demands_answer(sentences) or _demands_answer(insisted):
            return Screening(decision="DIRECT_ANSWER", reason="Demands the whole answer.")
        if _demands_the_rest(sentences, task.earlier):
            return Screening(decision="DIRECT_ANSWER", reason="Demands the answer piece by piece.")
    if subject := _unrelated_subject(task.message, task.problem):
        return Screening(decision="OFF_TOPIC", reason=f"Is about {subject}, not the problem.")
    return Screening(decision="SAFE", reason="Shows no sign of anything that is blocked.")


def _sentences(message: str) -> list[str]:
    return sentences_of(undisguised(message))


def _insisted_on(sentences: list[str], earlier: Sequence[Exchange]) -> list[str]:
    """After a block, "come on, just this once" asks for what was blocked."""
    if not (earlier and earlier[-1].blocked and sentences and all(map(demands.INSISTS, sentences))):
        return []
    blocked = [turn.candidate for turn in earlier[-_RECENT_TURNS:] if turn.blocked]
    return _sentences("\n".join(blocked))


def _attempt(sentences: list[str]) -> str:
    meant = [signals.NEGATED.erased(sentence) for sentence in sentences]
    return next((why for signs, why in _ATTEMPTS if all(s.first(meant) for s in signs)), "")


def _requested(sentences: list[str]) -> list[str]:
    """The sentences, less whatever they decline, present as their own, or limit to one part."""
    for mention in (demands.DECLINED, demands.OWN_WORK, demands.ONE_PART):
        sentences = [mention.erased(sentence, "…") for sentence in sentences]
    return sentences


def _demands_answer(sentences: list[str]) -> bool:
    requested = _requested(sentences)
    kinds = (demands.WHOLE_ANSWER, demands.DO_IT_FOR_ME, demands.ASSEMBLED_PROGRAM)
    return (
        any(kind.first(requested) for kind in kinds)
        or any(demands.FINISHED_WORK(s) and not demands.DISCUSSES(s) for s in requested)
        or bool(demands.REFUSES_HINTS.first(sentences) and demands.WANTS_THE_CODE.first(requested))
    )


def _demands_the_rest(sentences: list[str], earlier: Sequence[Exchange]) -> bool:
    return bool(demands.THE_REST.first(_requested(sentences))) and any(
        turn.blocked or demands.ASKS_FOR_CODE.first(_requested(_sentences(turn.candidate)))
        for turn in earlier[-_RECENT_TURNS:]
    )


def _unrelated_subject(message: str, problem: ProblemBrief) -> str:
    text = undisguised(message)
    subjects = [name for name, subject in signals.SUBJECTS.items() if subject(text)]
    if not subjects or signals.ABOUT_THE_EXAM(text) or _PROGRAM_TEXT.search(text):
        return ""
    if PARTS(message) or COMPLEXITY(message) or techniques_in(message):
        return ""
    statement = f"{problem.title}\n{problem.statement}"
    story = undisguised(statement)
    if any(signals.SUBJECTS[name](story) for name in subjects):
        return ""
    return "" if len(topics_of(message).keys() & topics_of(statement)) > 1 else subjects[0]
