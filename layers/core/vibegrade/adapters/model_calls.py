"""What the model engines share: one deadline for a call, and one standard for its reply."""

import json
import math
import re
import socket
import ssl
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any, ClassVar, Literal, TypeVar

import httpx
from pydantic import BaseModel, JsonValue, ValidationError

from vibegrade.exam.base import explain
from vibegrade.exam.engine import Answer, Call, ReplyT, Role, Task, Usage
from vibegrade.exam.errors import BadReply, Misconfigured, Throttled, Unavailable, VibegradeError

T = TypeVar("T")
Schema = dict[str, Any]
Finish = Literal["complete", "token limit", "other"]

# A candidate is waiting for these.
CHAT_ROLES: tuple[Role, ...] = ("guard", "tutor")
GARBLED = "The model service's response was garbled."
REFUSED = "The model's safety filter refused the text."

_PROBE_SECONDS = 5
_TOO_SLOW = "The model did not answer in time."
_PASSING_STATUSES = (408, 409, 425, 499)
_LASTING_CAUSES = {
    401: "does not accept the credential",
    403: "does not allow this credential to use the model",
    404: "does not know the configured model or address",
}
_MALFORMED_REQUEST = (
    httpx.InvalidURL,
    httpx.UnsupportedProtocol,
    httpx.LocalProtocolError,
    UnicodeEncodeError,
)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
# PostgreSQL takes no NUL, and UTF-8 no lone surrogate.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Piece:
    """A whole reply or one event of a stream, in either service's protocol."""

    text: str = ""
    finish: Finish | None = None
    model: str | None = None
    usage: Usage | None = None


class ModelEngine(ABC):
    """An Engine, given a subclass that speaks the service's protocol."""

    name: ClassVar[Literal["gemini", "openai"]]

    def __init__(self, models: Mapping[Role, str]) -> None:
        self._models = dict(models)

    def ask(self, task: Task, reply: type[ReplyT], *, timeout: float) -> Answer[ReplyT]:
        pieces = list(_within(timeout, lambda: self._generate(task, reply, timeout)))
        call = self._conclude(task, pieces)
        return Answer(reply=_parse("".join(piece.text for piece in pieces), reply), call=call)

    def write(self, task: Task, *, timeout: float) -> Generator[str | Call, None, None]:
        pieces = []
        with closing(_within(timeout, lambda: self._generate(task, None, timeout))) as stream:
            for piece in stream:
                pieces.append(piece)
                if piece.text:
                    yield _storable(piece.text)
        yield self._conclude(task, pieces)

    def probe(self) -> None:
        list(_within(_PROBE_SECONDS, lambda: self._look_up_models(_PROBE_SECONDS)))

    @abstractmethod
    def _generate(
        self, task: Task, reply: type[BaseModel] | None, timeout: float
    ) -> Iterator[Piece]:
        """JSON in the shape of `reply`, or without one a stream of free text."""

    @abstractmethod
    def _look_up_models(self, timeout: float) -> Iterator[object]:
        """The service's descriptions of its models, which cost no tokens."""

    def _conclude(self, task: Task, pieces: list[Piece]) -> Call:
        latest_first = pieces[::-1]
        finish = next((piece.finish for piece in latest_first if piece.finish), None)
        if finish == "token limit":
            raise BadReply("The model reached its token limit before the end of its reply.")
        if finish != "complete":
            raise BadReply("The model's reply broke off before its end.")
        if not any(piece.text.strip() for piece in pieces):
            raise BadReply("The model's reply was empty.")
        model = next((piece.model for piece in latest_first if piece.model), None)
        return Call(
            role=task.role,
            engine=self.name,
            model=_storable(model or task.model or self._models[task.role]),
            prompt=task.prompt.version,
            usage=next((piece.usage for piece in latest_first if piece.usage), Usage()),
        )


def http_failure(status: int, retry_after: str | None = None) -> VibegradeError:
    """The response's own words are left out: they can quote the key or the candidate."""
    if status == 429:
        return Throttled("The model's quota is used up.", retry_after=_seconds(retry_after))
    if 400 <= status < 500 and status not in _PASSING_STATUSES:
        cause = _LASTING_CAUSES.get(status, "rejects the request as unfit for the configured model")
        return Misconfigured(f"The model service {cause} (HTTP {status}).")
    return Unavailable(f"The model service failed (HTTP {status}).")


def _seconds(delay: str | None) -> float | None:
    """Read "7", "7.5s" or an HTTP date."""
    if delay is None:
        return None
    try:
        seconds = float(delay.removesuffix("s"))
    except ValueError:
        date = parsedate_tz(delay)
        seconds = mktime_tz(date) - time.time() if date else math.nan
    return max(seconds, 0) if math.isfinite(seconds) else None


def reply_schema(reply: type[BaseModel], adapt: Callable[[Schema], Schema]) -> Schema:
    """The reply's JSON Schema, with references written out and each node put through `adapt`."""
    root = reply.model_json_schema()

    def convert(node: Schema) -> Schema:
        if "$ref" in node:
            node = root["$defs"][node["$ref"].rpartition("/")[2]] | node
        node = {key: value for key, value in node.items() if key not in ("$ref", "$defs", "title")}
        if "properties" in node:
            fields = {name: convert(field) for name, field in node["properties"].items()}
            node |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        if "items" in node:
            node["items"] = convert(node["items"])
        if "anyOf" in node:
            node["anyOf"] = [convert(option) for option in node["anyOf"]]
        return adapt(node)

    return convert(root)


def _parse(text: str, reply: type[ReplyT]) -> ReplyT:
    # The causes are dropped because they hold the reply, which would then reach the logs.
    fenced = _FENCED.fullmatch(text.strip())
    try:
        document = _storable_json(json.loads(fenced[1] if fenced else text, strict=False))
    except (ValueError, RecursionError):
        raise BadReply("The model's reply was not JSON.") from None
    try:
        # Strict, or `true` would pass as level 1.
        return reply.model_validate_json(json.dumps(document), strict=True, extra="ignore")
    except ValidationError as error:
        raise BadReply(f"The model's reply was outside its schema: {explain(error)}") from None


def _storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def _storable_json(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {_storable(key): _storable_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_storable_json(each) for each in value]
    return _storable(value) if isinstance(value, str) else value


class _Line:
    """The connections of one call, which another thread can cut."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._hung_up = False
        # google-genai never closes a stream that it abandons.
        self.responses = ExitStack()

    def trace(self, event: str, details: Mapping[str, Any]) -> None:
        if event != "connection.connect_tcp.complete":
            return
        with self._lock:
            # A duplicate, since TLS detaches the original.
            self._sockets.append(details["return_value"].get_extra_info("socket").dup())
        if self._hung_up:
            self.close()

    def close(self) -> None:
        with self._lock:
            self._hung_up = True
            while self._sockets:
                with self._sockets.pop() as connection, suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


_line: ContextVar[_Line] = ContextVar("line")


@cache
def tls_context() -> ssl.SSLContext:
    """Shared, since loading the certificates takes about 40 ms of a cold start each time."""
    return httpx.create_ssl_context()


def http_client(transport: httpx.BaseTransport | None = None) -> httpx.Client:
    """A connection for each call: cutting it harms no other, and none goes stale in a freeze."""

    def watch(request: httpx.Request) -> None:
        request.extensions["trace"] = _line.get().trace

    def keep(response: httpx.Response) -> None:
        _line.get().responses.callback(response.close)

    return httpx.Client(
        transport=transport,
        verify=tls_context(),
        headers={"Connection": "close"},
        limits=httpx.Limits(max_connections=None),
        event_hooks={"request": [watch], "response": [keep]},
    )


def _within(timeout: float, produce: Callable[[], Iterator[T]]) -> Generator[T, None, None]:
    """Run `produce` in a thread, and hang up on it at the deadline or when the caller leaves.

    httpx's timeouts restart with every byte, and cover neither DNS nor Google's token refresh.
    """
    if timeout <= 0:
        raise Unavailable(_TOO_SLOW)
    deadline = time.monotonic() + timeout
    line = _Line()
    results: SimpleQueue[T | Exception] = SimpleQueue()

    def work() -> None:
        _line.set(line)
        try:
            with line.responses:
                for item in produce():
                    results.put(item if time.monotonic() < deadline else Unavailable(_TOO_SLOW))
            results.put(StopIteration())
        except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
            results.put(error)

    threading.Thread(target=work, name="model-call", daemon=True).start()
    with closing(line), _translated_errors():
        while True:
            match results.get(timeout=max(deadline - time.monotonic(), 0)):
                case StopIteration():
                    return
                case Exception() as error:
                    raise error
                case item:
                    yield item


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except (Empty, httpx.TimeoutException):
        raise Unavailable(_TOO_SLOW) from None
    except _MALFORMED_REQUEST:
        raise Misconfigured("The model service's address or key is malformed.") from None
    except httpx.HTTPError as error:
        raise Unavailable("The connection to the model service failed.") from error
    except ValueError:
        raise BadReply(GARBLED) from None
