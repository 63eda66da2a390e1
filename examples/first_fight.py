"""Plays one fight on a running server, and saves its proof and its receipt.

python3 examples/first_fight.py [http://127.0.0.1:8000]
"""

import json
import os
import sys
from pathlib import Path
from urllib.request import Request, urlopen

SITE = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
HOST_TOKEN = os.environ.get("RECKON_HOST_TOKEN") or Path("reckon-data/host-token").read_text(encoding="utf-8").strip()


def post(url, token, **body):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers)) as reply:
        return json.load(reply)


made = post(f"{SITE}/api/v1/campaigns", HOST_TOKEN, name="First night", rules="horde", version="latest", dice="sealed")
campaign, token = f"{SITE}/api/v1/campaigns/{made['id']}", made["token"]

post(f"{campaign}/characters", token, name="Ana", speed=6, attack=7, defence=5, max_stamina=16)
post(f"{campaign}/characters", token, name="Ben", speed=4, attack=6, defence=6, max_stamina=24)
fight = post(f"{campaign}/fights", token, party=["c1", "c2"], zombies=[{"count": 9}])

# Each reply lists the moves that can be made. Take the first: the next round, or a rescue.
while fight["status"] == "open":
    move = next(move for move in fight["moves"] if not move["refused"])
    fight = post(f"{campaign}/fights/1/{move['action']}", token, **move["body"])

with urlopen(f"{campaign}/fights/1/proof") as reply:
    Path("fight.jsonl").write_bytes(reply.read())
Path("receipt.txt").write_text(fight["receipt"], encoding="utf-8")
print(f"The fight was {fight['status']} in round {fight['round']}. Saved fight.jsonl and receipt.txt.")
print(f"The moderator's page: {made['link']}")
