"""Serve runs over the socket on standard input, until the server closes it or dies."""

import os
import pickle
import socket
import sys
from contextlib import suppress

from vibegrade_local.judge.linux import adopt_orphans, give_up_root
from vibegrade_local.judge.runs import Outcome
from vibegrade_local.judge.supervisor.watch import Watcher


def serve(bwrap: str | None = None, *needed_paths: str) -> None:
    server = socket.socket(fileno=sys.stdin.fileno())
    requests = server.makefile("rb")
    if bwrap and os.geteuid() == 0:
        give_up_root({bwrap, *needed_paths})
    adopt_orphans()
    watcher = Watcher(server, bwrap)
    while streams := socket.recv_fds(server, 1, 3)[1]:
        for stream in streams:
            os.set_inheritable(stream, False)
        reply: Outcome | str
        try:
            reply = watcher.execute(pickle.load(requests), streams)
        except OSError as error:
            reply = str(error)
        for stream in streams:
            os.close(stream)
        server.sendall(pickle.dumps(reply))


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        serve(*sys.argv[1:])
    os._exit(0)  # The server waits for us, and there is nothing to tidy.
