"""Run a command beside a real, very small model: python -m tests.support.small_model COMMAND...

The command finds the server in VIBEGRADE_TEST_MODEL_URL and the model in VIBEGRADE_TEST_MODEL.
The model exercises the protocol and the schemas. It cannot judge, so assert no score on it.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from vibegrade_local.programs import cache_folder, find_program

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = "smollm2-135m-instruct"

_FILES = (
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
)
# 8192 is all the context that the model was trained for.
_MODELFILE = '''FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_ctx 8192
'''
_START_SECONDS = 60


def main(command):
    if not command:
        return __doc__
    # As an exception, so that the server is stopped on the way out.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    ollama = find_program("ollama", package="ollama[build=cpu*]")
    home = cache_folder() / "small-model"
    home.mkdir(parents=True, exist_ok=True)
    url = f"http://127.0.0.1:{_free_port()}"
    settings = os.environ | {
        "HOME": str(home),
        "OLLAMA_HOST": url,
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_NO_CLOUD": "1",
    }
    with _serving(ollama, settings, home / "server.log"):
        if not httpx.post(f"{url}/api/show", json={"model": MODEL}).is_success:
            _import_model(ollama, settings, home)
        # Loaded now, and for good, so that no timed call has to wait for it.
        load = {"model": MODEL, "keep_alive": -1}
        httpx.post(f"{url}/api/generate", json=load, timeout=_START_SECONDS).raise_for_status()
        variables = {"VIBEGRADE_TEST_MODEL_URL": f"{url}/v1", "VIBEGRADE_TEST_MODEL": MODEL}
        return subprocess.call(command, env=os.environ | variables)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _serving(ollama, settings, log):
    with log.open("wb") as output:
        server = subprocess.Popen(
            [ollama, "serve"], env=settings, stdout=output, stderr=output, process_group=0
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(settings["OLLAMA_HOST"]):
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"Ollama did not start. See {log}")
            time.sleep(0.1)
        yield
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(10)
        # The model runs in a child of the server.
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _answers(url):
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def _import_model(ollama, settings, home):
    print(f"Fetching {REPOSITORY} (270 MB) into {home}", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=home) as folder:
        for name in _FILES:
            _download(
                f"https://huggingface.co/{REPOSITORY}/resolve/main/{name}", Path(folder, name)
            )
        Path(folder, "Modelfile").write_text(_MODELFILE)
        created = subprocess.run(
            [ollama, "create", MODEL, "--quantize", "q8_0"],
            cwd=folder,
            env=settings,
            capture_output=True,
            text=True,
        )
    if created.returncode:
        sys.exit(f"Ollama could not import the model: {created.stderr[-500:]}")


def _download(url, path):
    with httpx.stream("GET", url, follow_redirects=True, timeout=300) as response:
        response.raise_for_status()
        with path.open("wb") as file:
            file.writelines(response.iter_bytes())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
