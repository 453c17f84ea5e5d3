"""Finds the Python that Lambda runs. As a script, it prints the path for `sam build`."""

import os
import shutil
import subprocess
from pathlib import Path

from vibegrade_local.programs import fetched_program
from vibegrade_local.stack.template import application

NAME = application().document["Globals"]["Function"]["Runtime"]


def lambda_python():
    version = NAME.removeprefix("python")
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for found in filter(None, [shutil.which(NAME), *pyenv.glob(f"versions/{version}*/bin/{NAME}")]):
        # A pyenv shim is on PATH even while its version is not active.
        asked = subprocess.run(
            [found, "-c", "import sys; print(sys.executable)"], capture_output=True, text=True
        )
        if asked.returncode == 0:
            return Path(asked.stdout.strip())
    return fetched_program(NAME, package=f"python={version}")


if __name__ == "__main__":
    print(lambda_python())
