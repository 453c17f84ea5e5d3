"""The `vibegrade` command, noting each Lambda invocation in invocations.jsonl."""

import json
import time
from pathlib import Path

from vibegrade_local.cli.main import run
from vibegrade_local.stack.lambdas import ThreadLambdas

LOG = "invocations.jsonl"


def _invoke(self, function, event, real=ThreadLambdas.invoke):
    note = {"function": function, "submission": event.get("submission_id"), "ok": False}
    note["began"] = time.monotonic()
    try:
        result = real(self, function, event)
        note["ok"] = True
        return result
    finally:
        note |= {"ended": time.monotonic(), "cpu": time.process_time()}
        with Path(LOG).open("a") as log:
            log.write(json.dumps(note) + "\n")


if __name__ == "__main__":
    ThreadLambdas.invoke = _invoke
    run()
