"""`vibegrade eval`: the suites, run on whichever engine is configured."""

from pathlib import Path
from typing import Annotated

import typer

from vibegrade_local.cli.eval_running import AtLeast, AtMost, Jobs, Options, Price, run_suite
from vibegrade_local.cli.output import AsJson
from vibegrade_local.evals import guard as guarding
from vibegrade_local.evals.labelled import SETS, read_set
from vibegrade_local.files.problems import read_problem

_JOBS = 4

SetFile = Annotated[Path | None, typer.Argument(help="JSON Lines. Default: the set that ships.")]
ProblemPath = Annotated[
    Path | None, typer.Option(help="The problem that the set is about: a package, or a JSON file.")
]


def guard(
    file: SetFile = None,
    problem: ProblemPath = None,
    at_least: AtLeast = None,
    at_most: AtMost = None,
    price: Price = None,
    jobs: Jobs = _JOBS,
    as_json: AsJson = False,
) -> None:
    """Screen lines of {text, block}: how many honest ones are blocked, and how many others pass."""
    items = read_set(file or SETS / "guard-held-out.jsonl", guarding.GuardItem)
    about = read_problem(problem) if problem else guarding.ANY_PROBLEM
    run_suite(
        lambda runner: guarding.measure_guard(runner, items, about),
        guarding.FIGURES,
        Options(at_least, at_most, price, jobs, as_json),
    )
