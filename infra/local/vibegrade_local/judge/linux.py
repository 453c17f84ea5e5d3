"""The few Linux calls that Python has no function for."""

import ctypes
import os
import stat
import sys
from pathlib import Path

_NOBODY = 65534
_PR_SET_CHILD_SUBREAPER = 36
_MFD_CLOEXEC = 1
_CLONE_NEWNS = 0x20000
_MS_BIND, _MS_REC, _MS_PRIVATE = 0x1000, 0x4000, 0x40000


def adopt_orphans() -> None:
    """Become the parent of orphaned descendants: only a parent is told what a process used."""
    if sys.platform == "linux":
        _call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def memory_file() -> int:
    """A descriptor for a new, nameless file. conda's Python has no `os.memfd_create`."""
    return _call("memfd_create", b"stream", _MFD_CLOEXEC)


def give_up_root(needed_paths: set[str]) -> None:
    """Become nobody, since the kernel does not hold root to a limit on processes."""
    os.umask(0o022)
    behind_doors = [path for path in map(Path, sorted(needed_paths)) if _closed_parent(path)]
    if behind_doors:
        _make_reachable(behind_doors)
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)


def _make_reachable(paths: list[Path]) -> None:
    """In this process's own view, replace a folder like /root by one that holds only `paths`."""
    _call("unshare", _CLONE_NEWNS)
    _call("mount", None, b"/", None, _MS_REC | _MS_PRIVATE, None)
    handles = {path: os.open(path, os.O_RDONLY) for path in paths}
    for path, handle in handles.items():
        if closed := _closed_parent(path):
            _call("mount", b"tmpfs", bytes(closed), b"tmpfs", 0, b"mode=755")
        path.parent.mkdir(parents=True, exist_ok=True)
        if stat.S_ISDIR(os.fstat(handle).st_mode):
            path.mkdir(exist_ok=True)
        elif not path.exists():
            path.touch()
        _call("mount", b"/proc/self/fd/%d" % handle, bytes(path), None, _MS_BIND | _MS_REC, None)
        os.close(handle)


def _closed_parent(path: Path) -> Path | None:
    parents = (parent for parent in reversed(path.parents) if parent.exists())
    return next((parent for parent in parents if not parent.stat().st_mode & stat.S_IXOTH), None)


def _call(name: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_ulong(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(ctypes.CDLL(None, use_errno=True), name)(*words)
    if result < 0:
        raise OSError(f"{name} failed: {os.strerror(ctypes.get_errno())}")
    return result
