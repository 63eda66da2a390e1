"""A bot that follows a campaign, and says what happens, who is waited for, and whose time is running out.

python3 examples/herald.py http://127.0.0.1:8000/api/v1/campaigns/ID [AFTER]

It starts after event AFTER, or now. Set RECKON_TOKEN to read as a member. To post to a chat, change `say`.
"""

import json
import os
import sys
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

CAMPAIGN = sys.argv[1].rstrip("/")
HEADERS = {"Authorization": f"Bearer {token}"} if (token := os.environ.get("RECKON_TOKEN")) else {}
sys.stdout.reconfigure(encoding="utf-8")  # Whatever the locale: names and sums need more than ASCII.


def say(text):
    # It holds names that users typed: wherever you send it, escape it and turn mentions off.
    print(text, flush=True)


def get(path=""):
    with urlopen(Request(CAMPAIGN + path, headers=HEADERS), timeout=30) as reply:
        return json.load(reply)


def catch_up(seen):
    """Tells what has happened after event `seen`, and returns the event that it got to."""
    size, cursor = get()["size"], seen
    while cursor is not None:
        page = get(f"/story?after={cursor}")
        for step in page["items"]:
            say(step["text"] + (f" ({step['sum']})" if step["sum"] else ""))
            size = max(size, step["n"])
        cursor = page["next"]
    for fight in get("/fights?status=open")["items"]:
        if names := [one["name"] for one in fight["combatants"] if one["id"] in fight["waiting"]["who"]]:
            say(f"Fight {fight['number']} is waiting for {', '.join(names)}.")
    for timer in get("/infections")["items"]:
        say(f"{timer['name']} has {timer['minutes_left'] // 60} hours left.")
    return size


seen = int(sys.argv[2]) if len(sys.argv) > 2 else get()["size"]
while True:
    try:
        # The feed is used only as a bell. It ends now and then, and is picked up where it was left.
        with urlopen(Request(f"{CAMPAIGN}/feed?after={seen}", headers=HEADERS), timeout=30) as feed:
            for line in feed:
                if line.startswith(b"id:") and int(line[3:]) > seen:
                    seen = catch_up(seen)
    except HTTPError as error:
        if error.code not in (429, 503):
            sys.exit(json.load(error)["error"]["message"])
        time.sleep(int(error.headers.get("Retry-After", 5)))
    except OSError:
        time.sleep(5)
