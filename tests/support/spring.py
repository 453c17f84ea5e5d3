"""A stand-in for the Spring backend: its tables in both column styles, its calls and callbacks."""

import json
import threading
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import psycopg
from psycopg.rows import dict_row
from psycopg.types.json import Jsonb

from tests.support.stack import DOUBLING, doubling_problem, fresh_id

SCHEMA = "ai_vibe_coding_test"
_TABLES = """
CREATE TYPE prompt_role_enum AS ENUM ('USER', 'AI');
CREATE TYPE submission_status_enum AS ENUM ('QUEUED', 'RUNNING', 'DONE', 'FAILED');
CREATE TYPE evaluation_type_enum AS ENUM ('TURN_EVAL', 'HOLISTIC_FLOW');
CREATE TABLE problems (id bigint PRIMARY KEY, title varchar, {audit});
CREATE TABLE problem_specs (spec_id bigint PRIMARY KEY, problem_id bigint, version int,
    content_md text, checker_json jsonb, rubric_json jsonb, {audit});
CREATE TABLE exam_participants (id bigserial PRIMARY KEY, exam_id bigint, participant_id bigint,
    spec_id bigint, token_limit int, token_used int, {audit}, UNIQUE (exam_id, participant_id));
CREATE TABLE prompt_sessions (id bigint PRIMARY KEY, exam_id bigint, participant_id bigint,
    spec_id bigint, total_tokens int, started_at {time}, ended_at {time}, {audit},
    UNIQUE (exam_id, participant_id));
CREATE TABLE prompt_messages (id bigserial PRIMARY KEY, session_id bigint, turn int, role {role},
    content text, token_count int, meta jsonb, {audit}, UNIQUE (session_id, turn));
CREATE TABLE prompt_evaluations (id bigserial PRIMARY KEY,
    session_id bigint REFERENCES prompt_sessions, turn int, evaluation_type {evaluation},
    details jsonb, created_at {time} NOT NULL, UNIQUE (session_id, turn, evaluation_type));
CREATE TABLE submissions (id bigint PRIMARY KEY, exam_id bigint, participant_id bigint,
    status {status}, {audit}, UNIQUE (exam_id, participant_id));
CREATE TABLE scores (submission_id bigint PRIMARY KEY, prompt_score numeric(5,2),
    perf_score numeric(5,2), correctness_score numeric(5,2), total_score numeric(5,2),
    rubric_json jsonb, {audit});
"""
STYLES = {
    "hibernate": {
        "time": "timestamp",
        "audit": "created_at timestamp, updated_at timestamp, deleted_at timestamp",
        **dict.fromkeys(("role", "status", "evaluation"), "varchar(20)"),
    },
    "script": {
        "time": "timestamptz",
        "audit": "created_at timestamptz NOT NULL DEFAULT now()",
        "role": "prompt_role_enum",
        "status": "submission_status_enum",
        "evaluation": "evaluation_type_enum",
    },
}


class Receiver(ThreadingHTTPServer):
    """Records what is posted to it. `answer(path, body)` gives the status."""

    def __init__(self, answer=lambda path, body: 200):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = answer
        self.down = False
        self.received = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def about(self, submission_id):
        return [
            (path, json.loads(raw))
            for path, _, raw in self.received
            if f"/{submission_id}/" in path or json.loads(raw).get("submissionId") == submission_id
        ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        if self.server.down:
            return
        status = self.server.answer(self.path, json.loads(raw))
        self.server.received.append((self.path, self.headers, raw))
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class Spring:
    def __init__(self, database_url, *, version, style):
        self.version = version
        self.style = style
        self.url = None
        self.receiver = Receiver(self._on_callback)
        self.database_url = database_url
        self.sql(f"CREATE SCHEMA {SCHEMA}; {_TABLES.format(**STYLES[style])}")

    def sql(self, statement, *values):
        options = {"options": f"-c search_path={SCHEMA}", "row_factory": dict_row}
        with psycopg.connect(self.database_url, **options) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def insert(self, table, **row):
        values = [Jsonb(value) if isinstance(value, dict) else value for value in row.values()]
        marks = ", ".join(["%s"] * len(row))
        self.sql(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *values)

    def seat(self, *, checker=None, token_limit=20_000):
        """A participant with a session. The one number is the id of everything about them."""
        number, problem = fresh_id(), doubling_problem()
        checker = problem["checker_json"] if checker is None else checker
        who = {"exam_id": 9, "participant_id": number}
        self.insert("problems", id=number, title=problem["title"])
        self.insert(
            "problem_specs",
            spec_id=number,
            problem_id=number,
            version=1,
            content_md=problem["content_md"],
            checker_json=checker,
        )
        self.insert("exam_participants", **who, spec_id=number, token_limit=token_limit)
        self.insert("prompt_sessions", id=number, **who)
        self.insert("submissions", id=number, **who, status="QUEUED")
        return number

    def keep(self, seat, turn, role, content, meta=None):
        self.insert(
            "prompt_messages", session_id=seat, turn=turn, role=role, content=content, meta=meta
        )

    def chat(self, seat, turn, content):
        context = {"problemId": None, "specVersion": None} if self.version == "older" else None
        body = {"sessionId": seat, "participantId": seat, "turnId": turn, "role": "USER"}
        return self._post("/api/chat/messages", body | {"content": content, "context": context})

    def submit(self, seat, code=DOUBLING, language="python", **fields):
        body = {"examId": 9, "participantId": seat, "problemId": None, "specId": seat}
        body |= {"finalCode": code, "language": language, "submissionId": seat}
        return self._post("/api/session/submit", body | fields)

    def status(self, seat):
        return self.sql("SELECT status FROM submissions WHERE id = %s", seat)[0]["status"]

    def score(self, seat):
        return next(iter(self.sql("SELECT * FROM scores WHERE submission_id = %s", seat)), None)

    def _post(self, path, body):
        """Chunked, with no length and no credential."""
        raw = json.dumps(body, ensure_ascii=False).encode()
        chunks = (raw[start : start + 50] for start in range(0, len(raw), 50))
        headers = {"Content-Type": "application/json"}
        return httpx.post(self.url + path, content=chunks, headers=headers, timeout=90)

    def _on_callback(self, path, body):
        if path == "/api/callbacks/ai/analysis":
            return self._set_status(body["submissionId"], body["status"])
        if self.version == "older":
            return 404
        seat = int(path.removeprefix("/api/callbacks/ai/submissions/").removesuffix("/result"))
        known = all(
            case["verdict"] in ("AC", "WA", "TLE", "MLE", "RE") for case in body["testCases"]
        )
        if not known or (body["status"] == "DONE" and not body["testCases"]):
            return 400
        if score := body["score"]:
            if self.score(seat):
                return 500
            points = {
                f"{part}_score": Decimal(str(score[f"{part}Score"]))
                for part in ("prompt", "perf", "correctness")
            }
            rubric = json.loads(score["rubricJson"])
            self.insert(
                "scores",
                submission_id=seat,
                **points,
                total_score=sum(points.values()),
                rubric_json=rubric,
            )
        return self._set_status(seat, body["status"])

    def _set_status(self, seat, status):
        found = self.sql(
            "UPDATE submissions SET status = %s WHERE id = %s RETURNING id", status, seat
        )
        return 200 if found else 404
