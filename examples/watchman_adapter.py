#!/usr/bin/env python3
"""Make watchman speak fa2json's contract, with a server of its own and one subscription."""

import json
import os
import socket
import subprocess
import tempfile

from adapting import CREATE, DELETE, LOSS, MODIFY, ONDIR, main, report, with_us

CONFIGURATION = {"settle": 1, "ignore_vcs": []}  # Short delays, and no filter.
QUERY = {"fields": ["name", "exists", "new", "type"], "empty_on_fresh_instance": True}
QUERY |= {"defer_vcs": False}


def nameless(descriptor: int) -> str:
    """Return a path to one of our files. It needs no name, so even SIGKILL leaves nothing."""
    return f"/proc/{os.getpid()}/fd/{descriptor}"


def start_server() -> socket.socket:
    """Start a server on a socket that only we can find, and connect to it."""
    listener, client = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
    with tempfile.TemporaryDirectory() as folder:
        listener.bind(f"{folder}/socket")
        address = nameless(os.open(f"{folder}/socket", os.O_PATH))
    listener.listen()
    configuration, pid_file = (
        os.open(tempfile.gettempdir(), os.O_TMPFILE | os.O_RDWR) for _ in range(2)
    )
    os.write(configuration, json.dumps(CONFIGURATION).encode())
    options = [f"--sockname={address}", f"--pidfile={nameless(pid_file)}", "--no-save-state"]
    options += [f"--logfile={nameless(2)}", f"--statefile={os.devnull}"]
    with listener:
        subprocess.Popen(
            with_us("watchman", "--foreground", "--inetd", *options),
            stdin=listener.fileno(),
            env=os.environ | {"WATCHMAN_CONFIG_FILE": nameless(configuration)},
        )
        client.connect(address)
    return client


def watch(root: str) -> str:
    """Subscribe, and return why that ended."""
    server, has_begun = start_server(), False
    server.sendall(json.dumps(["watch", root]).encode() + b"\n")
    for line in server.makefile("rb"):
        message = json.loads(os.fsdecode(line))
        if "error" in message or "canceled" in message:
            return f"watchman: {message}"
        if "watch" in message:
            server.sendall(json.dumps(["subscribe", root, "all", QUERY]).encode() + b"\n")
        if message.get("is_fresh_instance") and has_begun:
            report(LOSS)
        has_begun |= "files" in message
        for file in message.get("files", ()):
            kind = (CREATE if file["new"] else MODIFY) if file["exists"] else DELETE
            report(kind | ONDIR * (file["type"] == "d"), name=f"{root}/{file['name']}")
    return "watchman closed the connection"


main(watch)
