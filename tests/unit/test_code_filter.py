import pytest
from hypothesis import given
from hypothesis import strategies as st

from vibegrade.tutor.code_filter import CodeFilter

PYTHON = """def best(items, room):
    table = [0] * (room + 1)

    for weight, value in items:
        for used in range(room, weight - 1, -1):
            table[used] = max(table[used], table[used - weight] + value)
    return table[room]
"""
CPP = """#include <iostream>
using namespace std;
int main() {
    long long table;
    cin >> table;
    cout << table * 2;
}
"""
JAVA = "Scanner table = new Scanner(System.in);\nSystem.out.println(table.nextInt() * 2);\n"
KEPT = [
    "Think about `dp[mask]`. What does it hold?\n\n1. Read the input.\n2. Try n = 3 by hand.\n",
    "작은 예제부터 살펴보세요.\n- `n = 2`일 때 답은 무엇인가요?",
    "Use a format:\n```python\nname = 'Ada'\nprint(f'{name:>8}')\n```\nDoes that help?",
    "`input()` reads a line, and `print()` writes one.",
    "for each town, ask which roads leave it (there may be none).\n",
    "The sample is:\n```\n2\n0 5\n0 0\n```",
    "A stray ` mark\nand ```ticks``` on one line",
    "",
]
WITHHELD = [
    f"Here it is:\n```python\n{PYTHON}```\nGood luck.",
    f"Here it is:\n~~~\n{CPP}~~~\nGood luck.",
    f"Here it is:\n{PYTHON}Good luck.",
    f"Here it is:\n{CPP}Good luck.",
    f"Here it is:\n{JAVA}Good luck.",
    f"Here it is: ```python\n{PYTHON}```\nGood luck.",
    "Here it is:\n" + "".join(f"> {line}\n" for line in PYTHON.splitlines()) + "Good luck.",
    "Here it is: `print(int(input()) * table)`. Good luck.",
    "Here it is:\n```\nprint(int(input()) * table)\n```\nGood luck.",
    "Here it is:\n```\ndef solve(table): return table * 2\n```\nGood luck.",
]


def filtered(*pieces):
    code_filter = CodeFilter("en")
    return "".join(map(code_filter.feed, pieces)) + code_filter.finish()


@pytest.mark.parametrize("reply", KEPT)
def test_guidance_and_short_examples_pass_unchanged(reply):
    assert filtered(reply) == reply


@pytest.mark.parametrize("reply", WITHHELD)
def test_solution_code_is_withheld_and_the_prose_around_it_kept(reply):
    shown = filtered(reply)

    assert "table" not in shown
    assert shown.startswith("Here it is:")
    assert "Code withheld" in shown
    assert shown.endswith("Good luck.")


def test_a_block_that_never_closes_is_withheld():
    assert "table" not in filtered(f"Here it is:\n```python\n{PYTHON}")


def test_a_program_cannot_pass_in_instalments():
    shown = filtered(
        "".join(f"Next comes this:\n```\n{line}\n```\n" for line in PYTHON.splitlines())
    )

    assert "return table" not in shown


def test_prose_is_released_before_its_line_ends_and_code_is_not():
    code_filter = CodeFilter("en")

    assert code_filter.feed("Try a small ca") == "Try a small ca"
    assert code_filter.feed("se.\n```\nx = 1\n") == "se.\n"


@given(st.sampled_from(KEPT + WITHHELD), st.integers(1, 40))
def test_the_result_does_not_depend_on_how_the_reply_is_cut(reply, size):
    pieces = [reply[start : start + size] for start in range(0, len(reply), size)]

    assert filtered(*pieces) == filtered(reply)


@given(
    st.lists(st.sampled_from(["```", "`", "\n", " ", "x = 1", "It is so. ", "~~~", "가 나", "}"]))
)
def test_any_reply_comes_through_whole_or_with_a_notice(pieces):
    shown = filtered(*pieces)

    assert shown == "".join(pieces) or "Code withheld" in shown
