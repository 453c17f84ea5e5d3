"""Rate limits and the model's quota, on one primitive: booking time on a shared timeline.

At N a minute, each unit of cost takes up 60/N seconds. Whoever books learns how far ahead of the
clock the timeline has run, which is how long to wait. So waiters go in order and never poll.
"""

import threading
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Protocol

from vibegrade.exam.engine import Answer, Call, Engine, ReplyT, Task
from vibegrade.exam.errors import Throttled
from vibegrade.exam.text import count_tokens

# Grading keeps to this share of a quota, and may run this far ahead. The rest is room for chat.
_GRADING_SHARE = 0.9
_BURST_SECONDS = 3
_TOKENS_PER_REPLY = 1000
_TOKENS_PER_CALL = 4000


class Timelines(Protocol):
    def book(self, name: str, seconds: float, *, unless_beyond: float | None = None) -> float:
        """Returns the seconds that were booked before, and that have not yet passed."""


class OwnTimelines:
    """For one process alone, when there is no Valkey to share them."""

    def __init__(self) -> None:
        self._ends: dict[str, float] = {}
        self._lock = threading.Lock()

    def book(self, name: str, seconds: float, *, unless_beyond: float | None = None) -> float:
        with self._lock:
            clock = time.monotonic()
            self._ends = {name: end for name, end in self._ends.items() if end > clock}
            ahead = self._ends.get(name, clock) - clock
            if unless_beyond is None or ahead <= unless_beyond:
                self._ends[name] = clock + ahead + seconds
            return ahead


@dataclass(frozen=True)
class RateLimit:
    timelines: Timelines
    per_minute: int | None
    of: str

    def check(self, who: object) -> None:
        """A whole minute's allowance may be used at once."""
        if self.per_minute is None:
            return
        each = 60 / self.per_minute
        ahead = self.timelines.book(f"{self.of}/{who}", each, unless_beyond=60 - each)
        if ahead > 60 - each:
            raise Throttled(
                f"This {self.of} is limited to {self.per_minute} requests a minute.",
                retry_after=ahead - (60 - each),
            )


@dataclass(frozen=True)
class Quota:
    timelines: Timelines
    calls_per_minute: int | None = None
    tokens_per_minute: int | None = None
    runs_per_minute: int | None = None

    def admit(self, *, calls: int, runs: int) -> float:
        """How long a submission waits for those before it. It holds no Lambda meanwhile."""
        model = self._model_seconds(calls, calls * _TOKENS_PER_CALL)
        judge = _seconds(runs, self.runs_per_minute)
        return self._wait("admission", max(model, judge))

    def book_call(self, task: Task) -> float:
        tokens = count_tokens(task.prompt.text + task.data) + _TOKENS_PER_REPLY
        return self._wait("model", self._model_seconds(1, tokens))

    def _model_seconds(self, calls: int, tokens: int) -> float:
        return max(_seconds(calls, self.calls_per_minute), _seconds(tokens, self.tokens_per_minute))

    def _wait(self, timeline: str, seconds: float) -> float:
        return max(0, self.timelines.book(timeline, seconds) - _BURST_SECONDS) if seconds else 0


@dataclass(frozen=True)
class PacedEngine:
    """Books each call against the quota. Chat never waits, and so pushes grading back."""

    engine: Engine
    quota: Quota
    waits: bool

    def ask(self, task: Task, reply: type[ReplyT], *, timeout: float) -> Answer[ReplyT]:
        self._book(task)
        return self.engine.ask(task, reply, timeout=timeout)

    def write(self, task: Task, *, timeout: float) -> Generator[str | Call, None, None]:
        self._book(task)
        return self.engine.write(task, timeout=timeout)

    def probe(self) -> None:
        self.engine.probe()

    def _book(self, task: Task) -> None:
        wait = self.quota.book_call(task)
        if wait and self.waits:
            raise Throttled("The model's quota is in use.", retry_after=wait)


def _seconds(amount: int, per_minute: int | None) -> float:
    return amount * 60 / (per_minute * _GRADING_SHARE) if per_minute else 0
