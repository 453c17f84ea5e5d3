"""The first step: fix the problem, policy and transcript that an attempt grades."""

from vibegrade.exam.catalog import Catalog, problem_and_policy
from vibegrade.exam.errors import BadInput, Ungradable
from vibegrade.exam.problems import Problem, ProblemBrief
from vibegrade.exam.session_log import SessionLog
from vibegrade.exam.submissions import Submission
from vibegrade.exam.text import main_locale
from vibegrade.grading.casework import LEFT_OUT, TRANSCRIPT, LeftOut, frozen_turn_slot
from vibegrade.grading.grade import Grade, Transcript
from vibegrade.grading.intake import gradable_program, session_id_of
from vibegrade.grading.rejudging import EarlierRun
from vibegrade.grading.turns import freeze_turns
from vibegrade.grading.worksheet import Dossier, Worksheet, digest


def freeze(
    submission: Submission,
    sheet: Worksheet,
    sessions: SessionLog,
    catalog: Catalog,
    current: Grade | None = None,
) -> Dossier:
    """`current` is the grade that a regrade would replace."""
    try:
        sheet.once(TRANSCRIPT, lambda: _transcript(submission, sessions))
        sheet.once(sheet.dossier_slot, lambda: _dossier(submission, sheet, catalog, current))
    except BadInput as error:
        raise Ungradable(str(error)) from error
    return sheet.dossier


def _transcript(submission: Submission, sessions: SessionLog) -> Transcript:
    session_id = session_id_of(submission, sessions)
    if session_id is None:
        # Grading it as a silent candidate's would turn a wrong setting into a prompt score of 0.
        raise Ungradable(
            f"Participant {submission.participant_id} has no session in exam {submission.exam_id}."
        )
    first = sessions.close(session_id, submission.id)
    if first != submission.id and not submission.from_spring:
        raise Ungradable(f"The session was already submitted, as submission {first}.")
    turns, side_calls = sessions.history(session_id).turns, sessions.side_calls(session_id)
    return Transcript(session_id=session_id, turns=turns, side_calls=side_calls)


def _dossier(
    submission: Submission, sheet: Worksheet, catalog: Catalog, current: Grade | None
) -> Dossier:
    version, policy = problem_and_policy(catalog, submission)
    problem = version.problem
    program = gradable_program(problem, code=submission.code, language=submission.language)
    turns = sheet.need(TRANSCRIPT).turns
    locale = main_locale([turn.prompt for turn in turns], otherwise=problem.statement)
    left_out = (sheet.find(LEFT_OUT) or LeftOut()).turns
    ratings = [
        turn.model_copy(update={"repeat": repeat})
        for turn in freeze_turns(turns, ProblemBrief.of(problem), policy.tutor, locale, left_out)
        for repeat in range(1 if turn.blocked else policy.ratings_per_turn)
    ]
    frozen = {digest(rating): rating for rating in ratings}
    for name, turn in frozen.items():
        sheet.keep_first(frozen_turn_slot(name), turn)
    return Dossier(
        problem=version,
        policy=policy,
        program=program,
        first_version=next((turn.code for turn in turns if turn.is_save and turn.code), None),
        locale=locale,
        turns=tuple(frozen),
        turns_left_out=left_out,
        has_debate=any(not turn.blocked for turn in ratings),
        earlier_run=_earlier_run(current, problem, catalog) if current else None,
    )


def _earlier_run(current: Grade, problem: Problem, catalog: Catalog) -> EarlierRun | None:
    judged_on = catalog.version(current.submission.spec_id, current.problem_version)
    earlier = EarlierRun(problem=judged_on, judgement=current.findings.judgement)
    return earlier if earlier.applies_to(problem) else None
