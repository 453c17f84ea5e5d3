"""One chat turn: screen the message, answer it, and store both before returning."""

from dataclasses import dataclass

from vibegrade.exam import limits
from vibegrade.exam.base import now
from vibegrade.exam.catalog import Catalog, problem_and_policy
from vibegrade.exam.engine import Call, Engine
from vibegrade.exam.errors import BadInput
from vibegrade.exam.problems import ProblemBrief
from vibegrade.exam.session_log import History, SessionLog
from vibegrade.exam.sessions import BlockReason, Exchange, Session, Turn, is_save
from vibegrade.exam.text import Locale, count_tokens, locale_of
from vibegrade.tutor.guard import REDIRECTIONS, GuardTask, Screening
from vibegrade.tutor.reply import TutorTask, unlocked_hints

_GUARD_TURNS = 4
_TUTOR_TURNS = 20
_EARLIER_CHARACTERS = 3000

_SAVED: dict[Locale, str] = {
    "en": "Saved as the first version of your code. This message is not scored.",
    "ko": "코드의 첫 번째 버전으로 저장했습니다. 이 메시지는 채점되지 않습니다.",
}


@dataclass(frozen=True)
class _Response:
    text: str
    blocked: BlockReason | None = None
    calls: tuple[Call, ...] = ()


@dataclass(frozen=True)
class Chat:
    sessions: SessionLog
    catalog: Catalog
    engine: Engine
    timeout: float

    def send(self, session: Session, message: str, *, code: str | None = None) -> History:
        """Returns the history that ends with this turn."""
        if not message.strip():
            raise BadInput("The message is empty.", code="EMPTY_MESSAGE")
        limits.require_message_fits(message)
        limits.require_code_fits(code or "")
        history = self.sessions.history(session)
        history.require_open()
        _require_room(history)
        response = self._respond(session, history, message)

        def turn_after(latest: History) -> Turn:
            _require_room(latest)
            return Turn(
                message_number=latest.next_message_number,
                prompt=message,
                reply=response.text,
                at=now(),
                blocked=response.blocked,
                code=code if is_save(message) else None,
                tokens=count_tokens(message) + count_tokens(response.text),
                calls=response.calls,
            )

        return self.sessions.append(session, history, turn_after)

    def _respond(self, session: Session, history: History, message: str) -> _Response:
        locale = locale_of([message, *(turn.prompt for turn in reversed(history.turns))])
        if is_save(message):
            return _Response(_SAVED[locale])
        version, policy = problem_and_policy(
            self.catalog, spec_id=session.spec_id, exam_id=session.exam_id
        )
        problem = ProblemBrief.of(version.problem)
        turns = [turn for turn in history.turns if not turn.is_save]
        recent = tuple(Exchange.of(turn, _EARLIER_CHARACTERS) for turn in turns[-_GUARD_TURNS:])
        guard = GuardTask(problem=problem, tutor_mode=policy.tutor, earlier=recent, message=message)
        screening = self.engine.ask(guard, Screening, timeout=self.timeout / 2)
        if reason := screening.reply.blocks(policy.tutor):
            return _Response(REDIRECTIONS[locale][reason], reason, (screening.call,))
        answered = [turn for turn in turns if not turn.blocked]
        tutor = TutorTask(
            problem=problem,
            tutor_mode=policy.tutor,
            hints=unlocked_hints(version.problem, policy, len(answered), locale),
            earlier=tuple(Exchange.of(t, _EARLIER_CHARACTERS) for t in answered[-_TUTOR_TURNS:]),
            reply_language=locale,
            message=message,
        )
        pieces = list(self.engine.write(tutor, timeout=self.timeout / 2))
        calls = (screening.call, *(piece for piece in pieces if isinstance(piece, Call)))
        return _Response("".join(piece for piece in pieces if isinstance(piece, str)), None, calls)


def _require_room(history: History) -> None:
    limits.require_within(
        limits.SESSION_TURNS,
        len(history.turns) + 1,
        what="With this message the session",
        unit="turns",
    )
