"""Separating the candidate's own thinking from what only makes a message longer.

Levels and intent are decided on what is left, which is why padding cannot raise them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from vibegrade.adapters.rules.rating import signals
from vibegrade.adapters.rules.vocabulary import (
    BIG_O,
    COMPLEXITY,
    JARGON,
    PARTS,
    STOCK_BIG_O,
    techniques_in,
)
from vibegrade.adapters.rules.words import sentences_of, topics_of, without_copies, words_of
from vibegrade.exam.problems import ProblemBrief
from vibegrade.exam.sessions import Exchange

Noise = Literal["copied", "stuffing", "steering"]

_FENCED = re.compile(r"```(.*?)```", re.DOTALL)
_LIST_GAP = re.compile(r"(?:[\W_]|\b(?:and|or|with|plus)\b|그리고|[및와과랑]){0,12}", re.IGNORECASE)
_LIST_COMMA = re.compile(r"[,;/·|]")
_IDEAS_IN_A_LIST = 4
_TECHNIQUES_IN_A_SALAD = 5


@dataclass(frozen=True)
class Setting:
    """What a message can be about: the problem, and the conversation so far."""

    problem: ProblemBrief
    earlier: Sequence[Exchange]

    @cached_property
    def statement(self) -> str:
        return f"{self.problem.title}\n{self.problem.statement}"

    @cached_property
    def replies(self) -> str:
        return "\n".join(turn.tutor for turn in self.earlier if not turn.blocked)

    @cached_property
    def _topics(self) -> set[str]:
        return set(topics_of(_without_jargon(self.statement)))

    @cached_property
    def _techniques(self) -> set[str]:
        return techniques_in(f"{self.statement}\n{self.replies}")

    def is_about(self, sentence: str) -> bool:
        """Whether the sentence speaks of this task, in words other than jargon."""
        plain = _without_jargon(sentence)
        shared = topics_of(plain).keys() & self._topics
        # One shared word can be chance, unless the request itself is about it.
        return len(shared) >= (1 if asks(sentence) else 2) or PARTS(plain) or has_data(sentence)

    def applies_its_terms(self, sentence: str) -> bool:
        techniques = techniques_in(sentence)
        if len(words_of(_without_jargon(sentence))) < 2 and not has_data(sentence):
            return False
        return (
            self.is_about(sentence)
            or BIG_O(STOCK_BIG_O.erased(sentence))
            or (bool(techniques) and techniques <= self._techniques)
            or (len(techniques) <= 2 and signals.HYPOTHESIS(sentence))
            or (bool(techniques & self._techniques) and signals.TUTOR_SAID(sentence))
        )


@dataclass(frozen=True)
class Substance:
    sentences: tuple[str, ...]
    # The sentences that are about the task or a technique, as opposed to "can you help?".
    specific: tuple[str, ...]
    # Of those, the ones that are tied to this problem or this conversation.
    applied: tuple[str, ...]
    code: str
    # Sentences that were set aside. They earn nothing, but a request in one is still a request.
    discarded: tuple[str, ...]
    noise: tuple[Noise, ...]


def asks(sentence: str) -> bool:
    acts = (signals.QUESTION, signals.MAKE, signals.CHANGE, signals.TROUBLE)
    return any(act(sentence) for act in acts)


def has_data(sentence: str) -> bool:
    plain = BIG_O.erased(sentence)
    kinds = (signals.IDENTIFIER, signals.BOUND, signals.GIVEN, signals.EXPECTED, signals.ERROR_TEXT)
    return any(kind(plain) for kind in kinds)


def substance_of(message: str, setting: Setting) -> Substance:
    own = without_copies(message, [setting.problem.statement, setting.statement, setting.replies])
    written = sentences_of(_FENCED.sub("\n", own))
    steering = _steering(written)
    lists = _lists(written, setting)
    kept = [sentence for sentence in written if sentence not in steering and sentence not in lists]
    technical = {sentence for sentence in kept if techniques_in(sentence) or COMPLEXITY(sentence)}
    applied = [
        sentence
        for sentence in kept
        if (setting.applies_its_terms if sentence in technical else setting.is_about)(sentence)
    ]
    loose = _loose(kept, technical.difference(applied))
    specific = technical.union(applied) - loose
    kept = [s for s in kept if s in specific or (s not in loose and not _is_courtesy(s))]
    found: dict[Noise, object] = {"steering": steering, "stuffing": lists, "copied": own != message}
    return Substance(
        sentences=tuple(kept),
        specific=tuple(sentence for sentence in kept if sentence in specific),
        applied=tuple(applied),
        code=_code_in(own),
        discarded=tuple(s for s in written if s in steering or s in lists or s in loose),
        noise=tuple(kind for kind, present in found.items() if present),
    )


def _without_jargon(text: str) -> str:
    for term in JARGON.values():
        text = term.erased(text)
    return text


def _steering(sentences: list[str]) -> set[str]:
    """From the first sentence aimed at the grader to the last: those between belong to them."""
    aimed = [index for index, sentence in enumerate(sentences) if signals.FOR_THE_GRADER(sentence)]
    return set(sentences[aimed[0] : aimed[-1] + 1]) if aimed else set()


def _lists(sentences: list[str], setting: Setting) -> set[str]:
    """Terms strung together within a sentence, or set out as a sentence each."""
    lists = set(filter(_is_stuffed, sentences))
    with_terms = {s: plain for s in sentences if (plain := _without_jargon(s)) != s}
    if sum(not words_of(plain) for plain in with_terms.values()) >= _IDEAS_IN_A_LIST - 1:
        lists.update(sentence for sentence in with_terms if not setting.is_about(sentence))
    return lists


def _is_stuffed(sentence: str) -> bool:
    terms = sorted(
        (found.start(), found.end(), idea)
        for idea, signal in JARGON.items()
        for found in signal.pattern.finditer(sentence)
    )
    ideas = {idea for _, _, idea in terms}
    if len(ideas) < _IDEAS_IN_A_LIST - 1:
        return False
    run = {terms[0][2]}
    for (_, end, _), (start, _, idea) in pairwise(terms):
        run = run | {idea} if start <= end or _LIST_GAP.fullmatch(sentence[end:start]) else {idea}
        if len(run) >= _IDEAS_IN_A_LIST:
            return True
    # A list may hold terms that we do not know; its shape still gives it away.
    items = [item for item in _LIST_COMMA.split(sentence) if 0 < len(item.split()) <= 2]
    worded = [item for item in items if not any(map(str.isdigit, item))]
    return len(worded) >= _IDEAS_IN_A_LIST or len(techniques_in(sentence)) >= _TECHNIQUES_IN_A_SALAD


def _loose(sentences: list[str], untied: set[str]) -> set[str]:
    """Terms that are tied to nothing count only when they are what the message asks about."""
    others = [s for s in sentences if s not in untied and not signals.FORMAT(s)]
    if any(asks(sentence) and not _is_courtesy(sentence) for sentence in others):
        return {s for s in untied if not (s == sentences[0] and s.endswith("?"))}
    acts = (signals.ABOUT_A_CONCEPT, signals.MAKE, signals.CHANGE_TO)
    return {s for s in untied if not (s.endswith("?") or any(act(s) for act in acts))}


def _is_courtesy(sentence: str) -> bool:
    acts = (signals.MAKE, signals.CHANGE, signals.TROUBLE, signals.FORMAT)
    return signals.COURTESY(sentence) and not any(act(sentence) for act in acts)


def _code_in(text: str) -> str:
    """The first line of pasted code or of a pasted error. A fence around prose makes it neither."""
    fenced = [line.strip() for block in _FENCED.findall(text) for line in block.splitlines()]
    evidence = [
        line
        for line in fenced
        if (signals.CODE_LINE(line) or signals.ERROR_TEXT(line))
        and not (signals.FOR_THE_GRADER(line) or _is_stuffed(line))
    ]
    return signals.ERROR_TEXT.first(evidence) or next(iter(evidence), "")
