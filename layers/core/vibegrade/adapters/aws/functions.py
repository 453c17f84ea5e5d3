"""Deferred work. A Lambda freezes when it returns, so this is another invocation, not a thread."""

import json

from vibegrade.adapters.aws.clients import client, translated


def invoke_later(function_arn: str, event: dict[str, int]) -> None:
    with translated("Lambda"):
        client("lambda").invoke(
            FunctionName=function_arn, InvocationType="Event", Payload=json.dumps(event)
        )
