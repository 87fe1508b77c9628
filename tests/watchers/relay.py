"""Parses and prints lines. With "event" it keeps each one, and with "record" a little of each."""

import json
import sys

kept = []
for line in sys.stdin:
    event = json.loads(line)
    print(json.dumps(event), flush=True)
    if sys.argv[1] != "nothing":
        kept.append(event if sys.argv[1] == "event" else (event["mask"], len(line)))
