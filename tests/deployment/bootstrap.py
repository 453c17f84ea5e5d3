"""Starts awslambdaric on a handler, and writes down each setting that the function reads."""

import os
import runpy

from vibegrade.wiring.settings import Settings

_reads = os.open(
    f"{os.environ['AWS_LAMBDA_FUNCTION_NAME']}.reads", os.O_CREAT | os.O_APPEND | os.O_WRONLY
)


def _recording(self, name):
    if name in type(self).model_fields:
        os.write(_reads, f"{name.upper()}\n".encode())
    return object.__getattribute__(self, name)


Settings.__getattribute__ = _recording
runpy.run_module("awslambdaric", run_name="__main__")
