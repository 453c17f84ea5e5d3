"""Time 100 small C++ tests through the local judge, against a shell loop under bubblewrap.

Run from the repository: python -m tests.benchmarks.local_judge
"""

import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.local_judge import CPP, item, wire
from vibegrade_local.judge.server import local_judge
from vibegrade_local.programs import find_program

TESTS, BATCH, ROUNDS = 100, 20, 7
SOURCE = "#include <iostream>\nint main() { int a; std::cin >> a; std::cout << a * 2; }"
LOOP = f"""
g++ -O2 main.cpp
for n in $(seq {TESTS}); do
    echo $n | "$0" --unshare-all --die-with-parent --new-session --ro-bind /usr /usr \
        --symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp \
        --ro-bind . /box /box/a.out > out
done
"""


def shell_loop():
    bwrap = find_program("bwrap", package="bubblewrap")
    with TemporaryDirectory() as folder:
        Path(folder, "main.cpp").write_text(SOURCE)
        started = time.perf_counter()
        subprocess.run(["sh", "-ec", LOOP, bwrap], cwd=folder, check=True)
        return time.perf_counter() - started


def through_the_judge():
    items = [item(SOURCE, CPP, str(n), compiler_options="-O2") for n in range(TESTS)]
    with wire() as judge:
        started = time.perf_counter()
        batches = [judge.submit(*items[at : at + BATCH]) for at in range(0, TESTS, BATCH)]
        outputs = [result["stdout"] for tokens in batches for result in judge.results(*tokens)]
        seconds = time.perf_counter() - started
    assert outputs == [str(2 * n) for n in range(TESTS)]
    return seconds


def start_and_stop():
    started = time.perf_counter()
    with local_judge():
        pass
    return time.perf_counter() - started


if __name__ == "__main__":
    rounds = [(shell_loop(), through_the_judge(), start_and_stop()) for _ in range(ROUNDS)]
    loop, judged, start = map(statistics.median, zip(*rounds, strict=True))
    print(f"shell loop {loop:.2f} s, judge {judged:.2f} s ({judged / loop:.2f}x)")
    print(f"starting and stopping the judge {start:.2f} s")
