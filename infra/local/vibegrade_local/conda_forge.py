"""`python -m vibegrade_local.conda_forge PREFIX PACKAGE...` installs packages, without root."""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rattler import Gateway, VirtualPackage, install, solve


async def fetch(prefix: Path, packages: list[str]) -> None:
    with TemporaryDirectory(dir=prefix.parent, prefix=".download-") as downloads:
        records = await solve(
            ["conda-forge"],
            packages,
            gateway=Gateway(cache_dir=Path(downloads, "index")),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(records, prefix, cache_dir=Path(downloads, "packages"), show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(fetch(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:  # noqa: BLE001 - rattler's errors share no base class.
        sys.exit(str(error))
