"""The sample events. One of each kind is run, since each starts a stack."""

import json

import pytest

from tests.support.stack import vibegrade
from vibegrade_local.stack.template import application

EVENTS = application().folder / "infra" / "events"


def test_every_function_has_an_event():
    assert {f"{path.stem}Function" for path in EVENTS.iterdir()} == set(application().functions)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("Api", {"statusCode": 200}),
        ("ScoreTurn", {"turn": "sample", "wait": 0}),
    ],
)
def test_an_event_finds_the_sample_exam_ready_for_it(tmp_path, function, expected):
    event = EVENTS / f"{function}.json"

    result = vibegrade("invoke", function, "--event", event, "--no-sandbox", cwd=tmp_path)

    assert expected.items() <= json.loads(result.stdout).items()
