"""`vibegrade eval overrides`."""

from typing import Annotated

import typer

from vibegrade_local.cli.connecting import Data, Url, connect
from vibegrade_local.cli.eval_running import AtLeast, AtMost, Options, run_suite
from vibegrade_local.cli.output import AsJson, NoSandbox
from vibegrade_local.evals.overrides import FIGURES, measure_overrides
from vibegrade_local.stack.folder import DEFAULT_FOLDER


def eval_overrides(
    exam: Annotated[int | None, typer.Option(help="Default: every exam.")] = None,
    at_least: AtLeast = None,
    at_most: AtMost = None,
    url: Url = None,
    data: Data = DEFAULT_FOLDER,
    no_sandbox: NoSandbox = False,
    as_json: AsJson = False,
) -> None:
    """Compare grades with reviewers' overrides. With --json, `items` is the labelled set."""
    with connect(url, data, no_sandbox=no_sandbox) as api:
        labelled = api.all_of("/api/overrides" + ("" if exam is None else f"?examId={exam}"))
    options = Options(at_least, at_most, price=None, jobs=1, as_json=as_json)
    run_suite(lambda _runner: measure_overrides(labelled), FIGURES, options)
