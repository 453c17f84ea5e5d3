"""A filter for the system calls that no solution needs and that would undo a limit."""

import errno
import os
import struct
from functools import cache

_MACHINES = ("x86_64", "aarch64")
# Each pair is in the order of _MACHINES.
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)
_MMAP = (9, 222)
_DENIED = {
    # These hold memory that belongs to no process, so it could not be measured.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "mq_open": (240, 180),
    "msgget": (68, 186),
    "semget": (64, 190),
    "shmget": (29, 194),
    # These reach into other processes.
    "pidfd_getfd": (438, 438),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "ptrace": (101, 117),
    # These reach the user's keys, or parts of the kernel with a history of faults.
    "add_key": (248, 217),
    "keyctl": (250, 219),
    "request_key": (249, 218),
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_FIRST_X32_CALL = 0x40000000
# Such a mapping keeps its pages after they are dropped from the process's resident set.
_SHARED_ANONYMOUS = 0x21

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCH, _FOURTH_ARGUMENT = 0, 4, 40
_ALLOW, _DENY = 0x7FFF0000, 0x50000 | errno.ENOSYS


@cache
def compiled_filter() -> bytes:
    """The filter as classic BPF, which is what `bwrap --seccomp` reads."""
    machine = os.uname().machine
    if machine not in _MACHINES:
        raise OSError(f"there is no system call filter for {machine}")
    column = _MACHINES.index(machine)
    deny = _step(_RETURN, _DENY)
    steps = [
        _step(_LOAD, _ARCH),
        _step(_IF_EQUAL, _AUDIT_ARCH[column], skip_if_so=1) + deny,
        _step(_LOAD, _NUMBER),
        _step(_IF_AT_LEAST, _FIRST_X32_CALL, skip_if_not=1) + deny,
        *(_step(_IF_EQUAL, call[column], skip_if_not=1) + deny for call in _DENIED.values()),
        _step(_IF_EQUAL, _MMAP[column], skip_if_not=4),
        _step(_LOAD, _FOURTH_ARGUMENT),
        _step(_AND, _SHARED_ANONYMOUS),
        _step(_IF_EQUAL, _SHARED_ANONYMOUS, skip_if_not=1) + deny,
        _step(_RETURN, _ALLOW),
    ]
    return b"".join(steps)


def _step(operation: int, value: int, *, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_so, skip_if_not, value)
