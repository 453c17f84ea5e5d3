"""An exam from the candidate's side: start, chat, submit."""

import time
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import AliasChoices, AwareDatetime, BaseModel, Field

from vibegrade.exam.sessions import BlockReason, Session, Turn
from vibegrade.exam.text import count_tokens
from vibegrade.grading.record import GradeRecord
from vibegrade.tutor import chat
from vibegrade.wiring import sql, tutor
from vibegrade.wiring.settings import SocketSettings
from vibegrade_functions.access import Caller
from vibegrade_functions.api.callers import Participant, Reader, allow
from vibegrade_functions.api.wire import Camel, Id, PathId
from vibegrade_functions.telemetry import note

router = APIRouter(prefix="/api/session", tags=["Sessions"])

LONGEST_WAIT_SECONDS = 25

_POLL_SECONDS = 0.2
# Twelve of the largest turns stay under Lambda's 6 MB.
_PAGE_TURNS = 12


class Seat(Camel):
    exam_id: Id
    participant_id: Id
    spec_id: Id


class Start(Seat):
    token_limit: int | None = Field(default=None, ge=0)
    deadline: AwareDatetime | None = None


class Started(Seat):
    id: int
    started_at: datetime
    ended_at: datetime | None = None
    total_tokens: int
    token: str | None
    ws_url: str


class NewMessage(BaseModel):
    role: str = Field(default="USER", pattern=r"^[Uu][Ss][Ee][Rr]$")
    content: str
    code: str | None = Field(default=None, description="With SAVE: the first version of the code")


class Message(Camel):
    id: int
    turn: int
    role: Literal["USER", "AI"]
    content: str
    token_count: int
    blocked: BlockReason | None = None


class SessionTotals(Camel):
    id: int
    total_tokens: int


class Exchanged(Camel):
    user_message: Message
    ai_message: Message
    session: SessionTotals


class MessagePage(Camel):
    messages: list[Message]
    next_after: int | None


class Code(BaseModel):
    code: str
    lang: str = Field(default="python", validation_alias=AliasChoices("lang", "language"))


@router.post("/start", dependencies=[allow("service")])
def start_session(body: Start) -> Started:
    """Reuses the participant's open session. `token` is good for this session alone."""
    sql.catalog().problem(body.spec_id)
    sessions = sql.sessions()
    seat = body.model_dump(include=set(Seat.model_fields))
    policy = body.model_dump(mode="json", exclude=set(seat), exclude_none=True)
    session = sessions.start(**seat, policy=policy)
    return Started(
        **seat,
        id=session.id,
        started_at=session.started_at,
        total_tokens=sessions.history(session.id).tokens,
        token=session.token,
        ws_url=SocketSettings.load().vibegrade_ws_url,
    )


@router.post("/{id}/messages")
def send_message(session_id: PathId, body: NewMessage, caller: Participant) -> Exchanged:
    """A refusal by the guardrail is an ordinary reply, with `blocked` set."""
    message = chat.Message(body.content, code=body.code)
    answered = tutor.chat().send(session_of(session_id, caller), message)
    user, ai = _messages(answered.whole_turn)
    totals = SessionTotals(id=session_id, total_tokens=answered.session_tokens)
    return Exchanged(user_message=user, ai_message=ai, session=totals)


@router.get("/{id}/messages")
def list_messages(session_id: PathId, caller: Reader, after: int = 0) -> MessagePage:
    """The messages whose `turn` is above `after`. Pass `nextAfter` on until it is null."""
    history = sql.sessions().history(session_of(session_id, caller).id)
    turns = [turn for turn in history.turns if turn.message_number + 1 > after]
    messages = [each for turn in turns[:_PAGE_TURNS] for each in _messages(turn)]
    return MessagePage(
        messages=[message for message in messages if message.turn > after],
        next_after=messages[-1].turn if len(turns) > _PAGE_TURNS else None,
    )


@router.post("/{id}/submit", status_code=202, responses={200: {"model": GradeRecord}})
def submit(
    session_id: PathId,
    body: Code,
    caller: Participant,
    response: Response,
    wait: Annotated[float, Query(ge=0, le=LONGEST_WAIT_SECONDS)] = 0,
) -> GradeRecord:
    """Closes the session. With `wait`, answers 200 if grading ends within that many seconds."""
    deadline = time.monotonic() + wait
    session = session_of(session_id, caller)
    submission = sql.intake().submit(
        session, code=body.code, language=body.lang, may_be_late=caller.is_staff
    )
    note(submission_id=submission.id)
    record = await_record(submission.id, caller, deadline)
    if wait and record.status in ("DONE", "FAILED"):
        response.status_code = 200
    return record


def await_record(submission_id: int, caller: Caller, deadline: float) -> GradeRecord:
    records = sql.records()
    while time.monotonic() < deadline:
        if records.ledger.standing(submission_id).status in ("DONE", "FAILED"):
            break
        time.sleep(_POLL_SECONDS)
    return records.read(submission_id, for_examiner=caller.is_examiner)


def session_of(session_id: int, caller: Caller) -> Session:
    caller.require_session(session_id)
    return sql.sessions().get(session_id)


def _messages(turn: Turn) -> tuple[Message, Message]:
    def message(number: int, role: Literal["USER", "AI"], content: str) -> Message:
        tokens = count_tokens(content)
        return Message(
            id=number,
            turn=number,
            role=role,
            content=content,
            token_count=tokens,
            blocked=turn.blocked,
        )

    number = turn.message_number
    return message(number, "USER", turn.prompt), message(number + 1, "AI", turn.reply)
