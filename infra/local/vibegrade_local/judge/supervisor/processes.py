"""What the kernel says about running processes."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_TICK_SECONDS = 0.01


@dataclass(frozen=True)
class Process:
    pid: int
    parent: int
    state: str
    own_seconds: float
    resident_kb: int
    # The time of the children that it has waited for.
    reaped_seconds: float = 0
    threads: int = 1
    folder: Path | None = None

    @property
    def ended(self) -> bool:
        # A process whose first thread has left shows as a zombie while its other threads work.
        return self.state == "Z" and self.threads <= 1

    def exact_seconds(self) -> float:
        """`own_seconds` counts whole ticks, so it is 0 for a brief process."""
        return max(self.own_seconds, self._figure("schedstat", b"") / 1e9)

    def peak_kb(self) -> int:
        return self._figure("status", b"VmHWM:") or self.resident_kb

    def share_kb(self) -> int:
        """Resident memory, with each shared page divided among those who share it."""
        return self._figure("smaps_rollup", b"Pss:") or self.peak_kb()

    def _figure(self, file: str, label: bytes) -> int:
        if self.folder is None:
            return 0
        with suppress(OSError, IndexError):
            thread = [*(self.folder / "task").iterdir()][-1] if self.state == "Z" else self.folder
            lines = b"\n" + (thread / file).read_bytes()
            return int(lines.split(b"\n" + label)[1].split()[0])
        return 0


def listed_in(proc: Path) -> list[Process]:
    folders = [folder for folder in proc.iterdir() if folder.name.isdigit()]
    return [process for process in map(read, folders) if process]


def descendants() -> list[Process]:
    everyone = listed_in(Path("/proc")) if sys.platform == "linux" else _listed_by_ps()
    found: list[Process] = []
    parents = {os.getpid()}
    while children := [process for process in everyone if process.parent in parents]:
        found += children
        parents = {child.pid for child in children}
    return found


def kill_descendants() -> None:
    while alive := [process for process in descendants() if not process.ended]:
        for process in alive:
            with suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)


def read(folder: Path) -> Process | None:
    """None if the process has just ended."""
    try:
        # A program chooses its own name, which comes before the last ")" and may hold anything.
        fields = (folder / "stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    return Process(
        pid=int(folder.name),
        parent=int(fields[1]),
        state=fields[0].decode(),
        own_seconds=(int(fields[11]) + int(fields[12])) * _TICK_SECONDS,
        reaped_seconds=(int(fields[13]) + int(fields[14])) * _TICK_SECONDS,
        threads=int(fields[17]),
        resident_kb=int(fields[21]) * os.sysconf("SC_PAGE_SIZE") // 1024,
        folder=folder,
    )


def _listed_by_ps() -> list[Process]:
    command = ["/bin/ps", "-A", "-o", "pid=,ppid=,state=,time=,rss="]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ps:
        rows = [line.split() for line in ps.communicate()[0].splitlines()]
    return [
        Process(int(pid), int(parent), state[0], _seconds(time), int(resident))
        for pid, parent, state, time, resident in rows
        if int(pid) != ps.pid
    ]


def _seconds(clock: str) -> float:
    parts = reversed(clock.rpartition("-")[2].split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))
