"""A data folder as the first release wrote it. It is never regenerated."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

FORMAT_1 = Path(__file__).parents[1] / "data" / "format-1"
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_text(encoding="utf-8"))


def restore(folder):
    folder.mkdir(exist_ok=True)
    for name in ("aws", "results"):
        with closing(sqlite3.connect(folder / f"{name}.db")) as database:
            database.executescript((FORMAT_1 / f"{name}.sql").read_text(encoding="utf-8"))
