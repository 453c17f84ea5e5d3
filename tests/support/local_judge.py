"""Talk to the local judge over its wire protocol, without the Judge0 adapter."""

import base64
import io
import time
import zipfile
from contextlib import contextmanager

import httpx
import pytest

from vibegrade_local.judge.server import local_judge
from vibegrade_local.judge.toolchains import installed_toolchains

C, CPP, JAVA, JAVASCRIPT, PYTHON = 50, 54, 62, 63, 71
TOOLS = {C: "gcc", CPP: "g++", JAVA: "javac", JAVASCRIPT: "node"}
TEXTS = ("stdout", "stderr", "compile_output", "message")


def encoded(content):
    return base64.b64encode(content.encode() if isinstance(content, str) else content).decode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return encoded(buffer.getvalue())


def item(source, language=PYTHON, stdin="", **fields):
    texts = {"source_code": encoded(source), "stdin": encoded(stdin)}
    return {"language_id": language, "wall_time_limit": 60, **texts, **fields}


class Wire:
    def __init__(self, http):
        self.http = http

    def post(self, *items):
        return self.http.post("/submissions/batch?base64_encoded=true", json={"submissions": items})

    def get(self, *tokens, **query):
        return self.http.get("/submissions/batch", params={"tokens": ",".join(tokens), **query})

    def submit(self, *items):
        # Not from /languages: a toolchain that is installed but not offered must fail, not skip.
        installed = {toolchain.language.tool for toolchain in installed_toolchains()}
        for tool in {TOOLS.get(each["language_id"]) for each in items} - {None}:
            if tool not in installed:
                pytest.skip(f"{tool} is not installed.")
        return [reply["token"] for reply in self.post(*items).json()]

    def results(self, *tokens):
        """Wait for the results, and give their texts decoded."""
        for _ in range(6000):
            found = self.get(*tokens, base64_encoded="true", fields="*").json()["submissions"]
            if all(result["status_id"] > 2 for result in found):
                return [result | {name: _text(result[name]) for name in TEXTS} for result in found]
            time.sleep(0.02)
        raise AssertionError("The judge did not finish.")

    def run(self, source, language=PYTHON, **fields):
        return self.results(*self.submit(item(source, language, **fields)))[0]


@contextmanager
def wire(*, sandboxed=True):
    with local_judge(sandboxed=sandboxed) as judge:
        headers = {"X-Auth-Token": judge.token}
        options = {"timeout": 60, "trust_env": False}
        with httpx.Client(base_url=judge.url, headers=headers, **options) as http:
            yield Wire(http)


def _text(value):
    return base64.b64decode(value or "").decode(errors="replace")
