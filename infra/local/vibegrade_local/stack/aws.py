"""One loopback endpoint for AWS: moto's DynamoDB, S3 and Step Functions, and our own Lambda."""

import io
import json
import os
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import unquote

import boto3
from moto.core.config import default_user_config
from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler
from werkzeug.wrappers import Request, Response

from vibegrade.adapters.aws.clients import client
from vibegrade_local.stack.lambdas import FunctionError, Lambdas, encoded
from vibegrade_local.stack.mirror import UNMIRRORED_WRITES, Mirror
from vibegrade_local.stack.template import ACCOUNT, Template

_SIGNED_FOR = re.compile(r"[^/]+/\d{8}/[^/]+/(?P<service>[^/]+)/aws4_request")
_INVOCATION = re.compile(r"/2015-03-31/functions/(?:.*:)?(?P<function>\w+)/invocations")


class _Server(ThreadedWSGIServer):
    request_queue_size = 1024
    block_on_close = False


class _QuietHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: object) -> None:
        pass


class _Endpoint:
    def __init__(self, lambdas: Lambdas, mirror: Mirror) -> None:
        self._lambdas = lambdas
        self._mirror = mirror
        self._dynamodb = create_backend_app("dynamodb")
        self._s3 = create_backend_app("s3")
        self._states = create_backend_app("stepfunctions")
        # moto has no locks, and conditional writes and execution names need them.
        self._dynamodb_lock = threading.Lock()
        self._states_lock = threading.Lock()

    def answer(self, request: Request) -> Response:
        signature = request.headers.get("Authorization") or request.args.get("X-Amz-Credential", "")
        signed = _SIGNED_FOR.search(signature)
        match signed and signed["service"]:
            case "dynamodb":
                return self._answer_dynamodb(request)
            case "s3":
                return self._answer_s3(request)
            case "states":
                with self._states_lock:
                    return Response.from_app(self._states, request.environ, buffered=True)
            case "lambda":
                return self._invoke(request)
        return Response("The local stack has no such service.", 403)

    def _answer_dynamodb(self, request: Request) -> Response:
        action = request.headers["X-Amz-Target"].partition(".")[2]
        if action in UNMIRRORED_WRITES:
            return Response(f"The local stack cannot persist {action}.", 400)
        body = request.get_data()
        environ = request.environ | {"wsgi.input": io.BytesIO(body)}
        with self._dynamodb_lock:
            response = Response.from_app(self._dynamodb, environ, buffered=True)
            if response.status_code == 200:
                self._mirror.after_dynamodb(action, json.loads(body))
        return response

    def _answer_s3(self, request: Request) -> Response:
        response = Response.from_app(self._s3, request.environ, buffered=True)
        bucket, _, key = request.path.lstrip("/").partition("/")
        if key and request.method in ("PUT", "DELETE") and response.status_code < 300:
            self._mirror.after_s3_write(bucket, key)
        return response

    def _invoke(self, request: Request) -> Response:
        invocation = _INVOCATION.fullmatch(unquote(request.path))
        if invocation is None:
            return Response("The local stack's Lambda can only invoke.", 400)
        function, event = invocation["function"], json.loads(request.get_data() or b"{}")
        if request.headers.get("X-Amz-Invocation-Type") == "Event":
            threading.Thread(target=self._result, args=(function, event), daemon=True).start()
            return Response(status=202)
        return self._result(function, event)

    def _result(self, function: str, event: object) -> Response:
        try:
            return Response(encoded(self._lambdas.invoke(function, event)))
        except FunctionError as error:
            return Response(encoded(error.report), headers={"X-Amz-Function-Error": "Unhandled"})


@contextmanager
def local_aws(template: Template, lambdas: Lambdas, mirror_file: Path) -> Iterator[str]:
    """Serve the template's resources, point every AWS client here, and yield the URL."""
    default_user_config["stepfunctions"]["execute_state_machine"] = True
    with closing(Mirror(mirror_file)) as mirror:
        application = Request.application(_Endpoint(lambdas, mirror).answer)
        server = _Server("127.0.0.1", 0, application, _QuietHandler)
        url = f"http://127.0.0.1:{server.port}"
        # moto's engine sends each Task to MOTO_PORT.
        os.environ.update(AWS_ENDPOINT_URL=url, MOTO_PORT=str(server.port))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            _create_resources(template)
            mirror.restore()
            yield url
        finally:
            server.shutdown()


def _create_resources(template: Template) -> None:
    for name, table in template.tables.items():
        client("dynamodb").create_table(TableName=name, **table)
    for bucket in template.buckets:
        client("s3").create_bucket(Bucket=bucket)
    for name, definition in template.state_machines.items():
        client("stepfunctions").create_state_machine(
            name=name, definition=definition, roleArn=f"arn:aws:iam::{ACCOUNT}:role/local"
        )
    # The engine makes Lambda clients on many threads at once, which is safe only after the first.
    boto3.client("lambda")
