"""The problems that ship with vibegrade. Each folder here is an ordinary problem package."""

from pathlib import Path


def bundled_problems() -> dict[str, Path]:
    found = sorted(Path(__file__).parent.glob("*/problem.yaml"))
    return {metadata.parent.name: metadata.parent for metadata in found}
