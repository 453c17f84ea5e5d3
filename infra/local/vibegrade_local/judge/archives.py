"""Unpack a submission's additional files in memory. Every fault is a ValueError."""

import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from vibegrade_local.judge.runs import Files

MAX_EXTRACT_KB = 256 * 1024
_MAX_ENTRIES = 1000
_LONGEST_NAME = 255


def check(archive: bytes) -> None:
    """Refuse what the table of contents shows to be unsafe, without unpacking anything."""
    with _opened(archive) as opened:
        entries = opened.infolist()
    if len(entries) > _MAX_ENTRIES:
        raise ValueError(f"holds more than {_MAX_ENTRIES} files")
    if sum(entry.file_size for entry in entries) > MAX_EXTRACT_KB * 1024:
        raise ValueError(f"unpacks to more than {MAX_EXTRACT_KB} KB")
    files = {_safe_path(entry) for entry in entries if not entry.filename.endswith("/")}
    folders = {_safe_path(entry) for entry in entries if entry.filename.endswith("/")}
    folders |= {parent for path in files | folders for parent in (path.parent, *path.parents)}
    if files & folders:
        raise ValueError("uses one name for a file and a folder")


def unpack(archive: bytes) -> Files:
    files = {}
    with _opened(archive) as opened:
        for entry in opened.infolist():
            name = str(_safe_path(entry)) + ("/" if entry.is_dir() else "")
            with opened.open(entry) as file:
                # Without the size, a false table of contents could make us inflate much more.
                files[name] = file.read(entry.file_size)
    return files


@contextmanager
def _opened(archive: bytes) -> Iterator[ZipFile]:
    try:
        with ZipFile(BytesIO(archive)) as opened:
            yield opened
    except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
        raise ValueError("is not a readable zip archive") from error


def _safe_path(entry: ZipInfo) -> PurePosixPath:
    path = PurePosixPath(entry.filename)
    if path.is_absolute() or ".." in path.parts or not entry.filename:
        raise ValueError("holds a path that leaves the work folder")
    if len(entry.filename.encode()) > _LONGEST_NAME:
        raise ValueError(f"holds a path longer than {_LONGEST_NAME} bytes")
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise ValueError("holds a link")
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("must be stored or deflated")
    return path
