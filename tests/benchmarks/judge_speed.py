"""Time `vibegrade judge` on 100 small C++ tests, against a bare shell loop over bubblewrap.

Run it on an idle machine: python tests/benchmarks/judge_speed.py [ROUNDS]
Each side compiles once. The judge's time includes starting Python and the judge.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from vibegrade_local.programs import find_program

TESTS = 100
TARGET_RATIO = 2
PROGRAM = "int main() { long long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n"
# The header decides the compile time, and so how much our fixed costs weigh.
HEADERS = ("iostream", "bits/stdc++.h")
LOOP = """
set -e
g++ -O2 -std=gnu++17 -o program sum.cpp
for input in data/secret/*.in; do
    "$0" --unshare-all --die-with-parent --ro-bind /usr /usr --ro-bind-try /lib /lib \\
        --ro-bind-try /lib64 /lib64 --ro-bind program /program /program <"$input" >output
    cmp -s output "${input%.in}.ans"
done
"""


def write_problem(folder):
    (folder / "problem.yaml").write_text("limits: {time_limit: 2}\n")
    data = folder / "data" / "secret"
    data.mkdir(parents=True)
    for number in range(TESTS):
        (data / f"{number:03}.in").write_text(f"{number} {number**2}\n")
        (data / f"{number:03}.ans").write_text(f"{number + number**2}\n")


def timed(command, folder, expected=""):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    if done.returncode or expected not in done.stdout:
        sys.exit(f"{command[0]} failed: {done.stdout}{done.stderr}")
    return time.perf_counter() - start


def main(rounds=5):
    os.environ.pop("JUDGE0_API_URL", None)
    loop = ["sh", "-c", LOOP, find_program("bwrap", package="bubblewrap")]
    judge = [Path(sys.executable).with_name("vibegrade"), "judge", ".", "sum.cpp"]
    print(f"{TESTS} tests, {os.cpu_count()} cores, median of {rounds} rounds")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_problem(folder)
        # An installed package has its bytecode; a checkout may be set never to write any.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        timed([*judge[:2], "--help"], folder)
        for header in HEADERS:
            (folder / "sum.cpp").write_text(f"#include <{header}>\n{PROGRAM}")
            pairs = [
                (timed(loop, folder), timed(judge, folder, f"AC: {TESTS} of {TESTS}"))
                for _ in range(rounds)
            ]
            theirs, ours = map(statistics.median, zip(*pairs, strict=True))
            print(
                f"<{header}>: shell loop {theirs:.2f} s, vibegrade judge {ours:.2f} s, "
                f"ratio {ours / theirs:.2f} (target: at most {TARGET_RATIO})"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
