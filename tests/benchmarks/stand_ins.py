"""The tests' stand-ins, given a quota and a speed."""

import math
import re
import threading
import time
from collections import deque

from tests.support.judge0 import FakeJudge0, Ran
from tests.support.model_server import ModelServer, default_reply, throttled

CALLS_PER_MINUTE = 600
RUNS_PER_SECOND = 20


class MeteredModel(ModelServer):
    """While `is_metered`, any call past the quota of the last 60 seconds gets a 429."""

    def __init__(self):
        super().__init__()
        self.is_metered = False
        self.refused = []
        self.on["turn"] = _rated_as_asked
        self._window = deque()
        self._lock = threading.Lock()

    def pieces(self, request):
        if wait := self._wait_for_room():
            self.refused.append(request.kind)
            return iter([throttled(math.ceil(wait))])
        return super().pieces(request)

    def _wait_for_room(self):
        if not self.is_metered:
            return 0
        with self._lock:
            now = time.monotonic()
            while self._window and self._window[0] <= now - 60:
                self._window.popleft()
            if len(self._window) >= CALLS_PER_MINUTE:
                return self._window[0] + 60 - now
            self._window.append(now)
            return 0


def _rated_as_asked(request):
    """Candidates differ in level, so that a rating which reached the wrong one would show."""
    reply = default_reply(request)
    level = reply["R1"] | {"level": int(re.search(r"level (\d)", request.data["message"])[1])}
    return reply | dict.fromkeys(("R1", "R2", "R3", "R4"), level)


class BusyJudge0(FakeJudge0):
    """Works off its queue of 100 in order, at `RUNS_PER_SECOND`."""

    def __init__(self):
        super().__init__(_doubled_below_bound, polls=1)
        self.refusals = 0
        self._queue = deque()

    def _route(self, request):
        while self._queue and self._queue[0][0] <= time.monotonic():
            self._polls_left[self._queue.popleft()[1]] = 0
        response = super()._route(request)
        self.refusals += response.status_code == 503
        return response

    def _accept(self, job):
        token = super()._accept(job)
        begins = self._queue[-1][0] if self._queue else time.monotonic()
        self._queue.append((begins + 1 / RUNS_PER_SECOND, token))
        self._polls_left[token] = math.inf
        return token


def _doubled_below_bound(job):
    number, bound = int(job.stdin), int(re.search(r"n < (\d+)", job.source)[1])
    return Ran(stdout=str(2 * number if number < bound else -1))
