"""Sessions, and each session's append-only log of turns.

An entry claims the next position with a conditional write, and submitting claims one as well. So
simultaneous messages get one order, and a message that races a submit is either graded or refused.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from vibegrade.exam.base import Value, mint_id, now
from vibegrade.exam.documents import Documents, Key
from vibegrade.exam.errors import Conflict, NotFound
from vibegrade.exam.sessions import Session, Turn


class _Entry(Value):
    """A turn, or the submission that closed the session."""

    turn: Turn | None = None
    submission_id: int | None = None


class _Seat(Value):
    """The sessions of one participant in one exam, oldest first."""

    sessions: tuple[Session, ...] = ()


@dataclass(frozen=True)
class History:
    turns: tuple[Turn, ...]
    submission_id: int | None
    entries: int

    @property
    def tokens(self) -> int:
        return sum(turn.tokens for turn in self.turns)

    @property
    def next_message_number(self) -> int:
        return self.turns[-1].message_number + 2 if self.turns else 1

    def require_open(self) -> None:
        if self.submission_id is not None:
            raise Conflict(
                "The session was submitted and takes no more messages.", code="SESSION_CLOSED"
            )


@dataclass(frozen=True)
class SessionLog:
    documents: Documents

    def start(self, *, exam_id: int, participant_id: int, spec_id: int) -> Session:
        """The participant's open session on this problem, or a new one."""
        fresh = Session(
            id=mint_id(),
            exam_id=exam_id,
            participant_id=participant_id,
            spec_id=spec_id,
            started_at=now(),
            secret=secrets.token_urlsafe(24),
        )

        def seat_fresh_unless_open(seat: _Seat | None) -> _Seat:
            seat = seat or _Seat()
            latest = _latest(seat, spec_id)
            if latest and self.history(latest).submission_id is None:
                return seat
            return _Seat(sessions=(*seat.sessions, fresh))

        seat = self.documents.update(
            _seat_key(exam_id, participant_id), _Seat, seat_fresh_unless_open
        )
        session = _latest(seat, spec_id) or fresh
        self.documents.create(_session_key(session.id), session)
        return session

    def find(self, session_id: int) -> Session | None:
        return self.documents.get(_session_key(session_id), Session)

    def get(self, session_id: int) -> Session:
        if session := self.find(session_id):
            return session
        raise NotFound(f"There is no session {session_id}.", code="SESSION_NOT_FOUND")

    def history(self, session: Session) -> History:
        entries = self.documents.under(_entry_key(session), _Entry).values()
        # A number recurs when the caller lost the first reply; the later turn is the one seen.
        turns = {entry.turn.message_number: entry.turn for entry in entries if entry.turn}
        return History(
            turns=tuple(turns[number] for number in sorted(turns)),
            submission_id=next((e.submission_id for e in entries if not e.turn), None),
            entries=len(entries),
        )

    def append(
        self, session: Session, history: History, turn_after: Callable[[History], Turn]
    ) -> History:
        """Store a turn and return the history that ends with it.

        `turn_after` is asked again whenever another writer takes the position first.
        """
        while True:
            history.require_open()
            turn = turn_after(history)
            if self.documents.create(_entry_key(session, history.entries), _Entry(turn=turn)):
                earlier = (t for t in history.turns if t.message_number != turn.message_number)
                return History((*earlier, turn), None, history.entries + 1)
            history = self.history(session)

    def close(self, session: Session, submission_id: int) -> int:
        """Close the session, and return the submission that did so first."""
        while (history := self.history(session)).submission_id is None:
            closing = _Entry(submission_id=submission_id)
            if self.documents.create(_entry_key(session, history.entries), closing):
                return submission_id
        return history.submission_id


def _latest(seat: _Seat, spec_id: int) -> Session | None:
    return next((each for each in reversed(seat.sessions) if each.spec_id == spec_id), None)


def _seat_key(exam_id: int, participant_id: int) -> Key:
    return Key(f"seat/{exam_id}/{participant_id}", "sessions")


def _session_key(session_id: int) -> Key:
    return Key(f"session/{session_id}", "session")


def _entry_key(session: Session, position: int | None = None) -> Key:
    return Key(f"session/{session.id}", "log/" if position is None else f"log/{position:06}")
