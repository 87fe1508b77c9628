#!/usr/bin/env python3
"""Make fsnotifywait speak fa2json's contract. It prints just as inotifywait does."""

from adapting import main, relay
from inotifywait_adapter import OPTIONS, translate

# It never flushes its output, which would leave nothing else to judge.
COMMAND = ["stdbuf", "--output=0", "fsnotifywait", "--filesystem", *OPTIONS]

main(lambda root: relay([*COMMAND, root], 3, translate))
