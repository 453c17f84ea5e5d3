"""The step that runs the code. It never sleeps: the state machine waits and calls it again."""

from functools import partial

from vibegrade.exam.problems import BlobReader
from vibegrade.grading.casework import Casework
from vibegrade.grading.judging.judge import advance
from vibegrade.grading.judging.progress import Progress
from vibegrade.grading.judging.runner import Runner
from vibegrade.grading.worksheet import Slot, Worksheet


def run_tests(sheet: Worksheet, runner: Runner, blobs: BlobReader) -> int:
    """Returns the seconds to wait before the next call, or 0 once the judgement is stored."""
    result = Casework(sheet).judgement_slot
    if sheet.find(result):
        return 0
    under_way = Slot("judging", result.inputs, Progress)
    before = sheet.find(under_way) or Progress()
    progress = advance(
        before,
        problem=sheet.dossier.problem.problem,
        program=sheet.dossier.program,
        runner=runner,
        blobs=blobs,
        save=partial(sheet.overwrite, under_way),
    )
    if progress.judgement:
        sheet.keep_first(result, progress.judgement)
        return 0
    if progress != sheet.find(under_way):
        sheet.overwrite(under_way, progress)
    return progress.wait_seconds
