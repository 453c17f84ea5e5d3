"""The end of an exam: everyone submits at once, while a few others go on chatting."""

import itertools
import json
import math
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from valkey import Valkey

from tests.benchmarks.exam import TESTS, Candidate, open_exam
from tests.benchmarks.figures import Figure, p95
from tests.benchmarks.stand_ins import CALLS_PER_MINUTE
from tests.benchmarks.watched_stack import LOG
from tests.support.stack import KEY
from vibegrade_local.stack.folder import DataFolder
from vibegrade_local.stack.services import valkey

TURNS = 10
CALLS = TURNS + 8
KINDS = [Candidate(5, 10), Candidate(4, 10), Candidate(3, 7), Candidate(2, 3)]
CHAT_EVERY_SECONDS = 5
IDLE_CHATS = 20
# Half of an account's default limit, which leaves the other half to chat.
MOST_LAMBDAS = 500


def measure(results, options):
    candidates = list(itertools.islice(itertools.cycle(KINDS), options.candidates))
    floor = len(candidates) * CALLS * 60 / CALLS_PER_MINUTE
    with (
        TemporaryDirectory() as folder,
        valkey(DataFolder(Path(folder))) as cache,
        open_exam("--services", REDIS_URL=cache, VIBEGRADE_MODEL_RPM=CALLS_PER_MINUTE) as exam,
        ThreadPoolExecutor(4) as pool,
    ):
        expected = dict(zip(KINDS, pool.map(lambda kind: _alone(exam, kind), KINDS), strict=True))
        sessions = list(pool.map(lambda each: exam.sit(each, TURNS), candidates))
        chatters = list(pool.map(lambda each: exam.sit(each, TURNS), KINDS * 2))
        # Filling the sessions took no quota, so the stack must not think that it did.
        Valkey.from_url(cache).flushall()
        exam.begin_measuring()
        idle = _idle_chats(exam, chatters)

        burst = _Burst(exam)
        busy = burst.run(candidates, sessions, chatters, patience=2 * floor + 60)
        scores = [exam.stack.record(each)["final_scores"] for each in burst.arrivals]
    wrong = sum(got != expected[each] for got, each in zip(scores, candidates, strict=True))
    results.graded_at, results.floor_seconds = burst.graded_at(), floor
    results.figures += _targets(results, wrong, idle, busy) + _costs(burst)


def _alone(exam, candidate):
    """The scores that such a candidate gets with no burst."""
    scores = exam.stack.grade(exam.sit(candidate, TURNS), candidate.code)["final_scores"]
    assert scores["correctness_score"] == 100 * candidate.passes / TESTS
    return scores


def _idle_chats(exam, chatters):
    with ThreadPoolExecutor(IDLE_CHATS) as pool:
        chats = []
        for session in itertools.islice(itertools.cycle(chatters), IDLE_CHATS):
            chats.append(pool.submit(exam.seconds_to_chat, session))
            time.sleep(0.35)
    return [chat.result() for chat in chats]


class _Burst:
    def __init__(self, exam):
        self.exam = exam
        self.invocations = []
        # By submission, in the candidates' order: when the stack acknowledged it.
        self.arrivals = {}
        self._graded = {}

    def run(self, candidates, sessions, chatters, patience):
        """Returns how long each chat turn took. They start by the clock, whatever the last did."""
        stack = self.exam.stack
        unlimited = httpx.Limits(max_connections=None)
        with (
            (stack.folder / LOG).open() as log,
            httpx.Client(base_url=stack.url, timeout=60, limits=unlimited) as self._http,
            ThreadPoolExecutor(len(candidates) + 16) as pool,
        ):
            self._cpu_before = json.loads(log.readlines()[-1])["cpu"]
            self.began = time.monotonic()
            submits, chats = pool.map(self._submit, candidates, sessions), []
            for session in itertools.cycle(chatters):
                chats.append(pool.submit(self._chat, session))
                time.sleep(CHAT_EVERY_SECONDS)
                self._read(log)
                if len(self._graded) == len(candidates) or time.monotonic() > self.began + patience:
                    break
            self.arrivals = dict(submits)
        return [chat.result() for chat in chats]

    def graded_at(self):
        in_order = sorted(self.arrivals, key=self.arrivals.get)
        return [self._graded.get(each, math.inf) - self.began for each in in_order]

    @property
    def cpu_seconds(self):
        return self.invocations[-1]["cpu"] - self._cpu_before

    def _submit(self, candidate, session):
        path, body = f"/api/session/{session['id']}/submit", {"code": candidate.code}
        response = self._http.post(path, json=body, headers={"X-API-Key": KEY})
        return response.raise_for_status().json()["submissionId"], time.monotonic()

    def _chat(self, session):
        try:
            return self.exam.seconds_to_chat(session)
        except (AssertionError, httpx.HTTPError):
            return math.inf

    def _read(self, log):
        for note in map(json.loads, log.readlines()):
            self.invocations.append(note)
            if note["function"].endswith("AggregateFunction") and note["ok"]:
                self._graded.setdefault(note["submission"], note["ended"])


def _targets(results, wrong, idle, busy):
    count, seconds, floor = len(results.graded_at), max(results.graded_at), results.floor_seconds
    whole = f"{seconds:.0f} s against {floor:.0f} s"
    chat = f"{p95(busy):.2f} s against {p95(idle):.2f} s; slowest of {len(busy)}: {max(busy):.1f} s"
    return [
        Figure(f"Burst of {count}, against calls ÷ quota", seconds / floor, "×", 1.3, 1, "", whole),
        Figure("Lost or misgraded in the burst", wrong, "", 0, 0, "7 of 20", f"of {count}"),
        Figure("Chat p95 in the burst, against idle", p95(busy) / p95(idle), "×", 1.5, 1, "", chat),
        Figure("Chat turns that failed in the burst", busy.count(math.inf), "", 0, 0),
    ]


def _costs(burst):
    graded_at, refused = burst.graded_at(), burst.exam.model.refused
    ranking = sorted(range(len(graded_at)), key=graded_at.__getitem__)
    shifts = [abs(place - arrival) for place, arrival in enumerate(ranking)]
    of_chat = sum(kind in ("guard", "tutor") for kind in refused)
    steps = [note for note in burst.invocations if note["submission"]]
    peak = f"grading steps alone: {_most_at_once(steps)}; the default limit is 1,000"
    acknowledged = max(burst.arrivals.values()) - burst.began
    return [
        Figure(
            "Most Lambdas at once", _most_at_once(burst.invocations), "", MOST_LAMBDAS, detail=peak
        ),
        Figure(
            "Places from the order of arrival, median",
            median(shifts),
            detail=f"most: {max(shifts)}",
        ),
        Figure("429s from the model", len(refused), detail=f"to chat: {of_chat}"),
        Figure("Refusals from Judge0's full queue", burst.exam.judge.refusals),
        Figure("Time to acknowledge every submit", acknowledged, "s"),
        Figure(
            "The local stack's CPU for a submission",
            burst.cpu_seconds / len(graded_at),
            "s",
            detail=f"{len(steps) / len(graded_at):.0f} invocations",
        ),
    ]


def _most_at_once(invocations):
    changes = [(note["began"], 1) for note in invocations]
    changes += [(note["ended"], -1) for note in invocations]
    return max(itertools.accumulate(change for _, change in sorted(changes)))
