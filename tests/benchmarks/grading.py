"""One submission on an idle stack: how long it takes, and how much the model is sent."""

import time

from tests.benchmarks.exam import Candidate, open_exam
from tests.benchmarks.figures import Figure, L

ROUNDS = 2
# Turns, and then the target and the original's time in L.
SIZES = [(10, 5.5, 37), (30, 6.5, 97)]


def measure(results, _options):
    with open_exam() as exam:
        fewer, more = (_characters_sent(exam, turns) for turns in (100, 200))
        sessions = {
            turns: [exam.sit(Candidate(), turns) for _ in range(ROUNDS)] for turns, *_ in SIZES
        }
        exam.begin_measuring()
        for turns, target, baseline in SIZES:
            seconds = max(_seconds_to_grade(exam, session) for session in sessions[turns])
            name, detail = f"Submit to grade, {turns} turns", f"{seconds:.1f} s"
            results.figures.append(
                Figure(name, seconds / L, "L", target, 4, f"{baseline} L", detail)
            )
    for use, name in [("grading", "to grade"), ("all", "in chat and grading")]:
        results.figures.append(
            Figure(
                f"Characters sent {name}, 200 turns against 100",
                more[use] / fewer[use],
                "×",
                target=2.3,
                floor=2,
                detail=f"{more[use]:,} against {fewer[use]:,}",
            )
        )


def _characters_sent(exam, turns):
    exam.model.requests.clear()
    exam.stack.grade(exam.sit(Candidate(), turns), Candidate().code)
    sent = [(request.kind, len(request.body)) for request in exam.model.requests]
    return {
        "all": sum(size for _, size in sent),
        "grading": sum(size for kind, size in sent if kind not in ("guard", "tutor", "summary")),
    }


def _seconds_to_grade(exam, session):
    began = time.monotonic()
    path = f"/api/session/{session['id']}/submit?wait=25"
    record = exam.stack.call("POST", path, {"code": Candidate().code})
    if record["status"] != "DONE":
        exam.stack.ended(record["submissionId"], statuses=("DONE",))
    return time.monotonic() - began
