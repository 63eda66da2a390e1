"""Plays one fight on a running server, and saves its proof and its receipt.

python3 examples/first_fight.py [--witnessed] [http://127.0.0.1:8000]
"""

import json
import os
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

DICE = "witnessed" if "--witnessed" in sys.argv else "sealed"
SITE = next((word for word in sys.argv[1:] if word != "--witnessed"), "http://127.0.0.1:8000")
HOST_TOKEN = os.environ.get("RECKON_HOST_TOKEN") or Path("reckon-data/host-token").read_text(encoding="utf-8").strip()


def post(url, token, **body):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers)) as reply:
        return json.load(reply)


def get(url):
    with urlopen(Request(url, headers={"Authorization": f"Bearer {token}"})) as reply:
        return json.load(reply)


def wait_until(url, is_ready):
    while not is_ready(shown := get(url)):
        time.sleep(0.1)
    return shown


made = post(f"{SITE}/api/v1/campaigns", HOST_TOKEN, name="First night", rules="horde", version="latest", dice=DICE)
campaign, token = f"{SITE}/api/v1/campaigns/{made['id']}", made["token"]

if DICE == "witnessed":
    invited = post(f"{campaign}/members", token, name="Wanda", role="witness")
    Path("witness-link.txt").write_text(invited["link"], encoding="utf-8")
    print("Saved witness-link.txt. Waiting for the witness.", flush=True)
    wait_until(f"{campaign}/members", lambda members: members["items"][-1].get("key"))

post(f"{campaign}/characters", token, name="Ana", speed=6, attack=7, defence=5, max_stamina=16)
post(f"{campaign}/characters", token, name="Ben", speed=4, attack=6, defence=6, max_stamina=24)
fight = post(f"{campaign}/fights", token, party=["c1", "c2"], zombies=[{"count": 9}])

# Each reply lists the moves that can be made. Take the first: the next round, or a rescue.
while fight["status"] == "open":
    if fight["waiting"]["for"] == "witness":
        fight = wait_until(f"{campaign}/fights/1", lambda now: not now["waiting"] or now["waiting"]["for"] != "witness")
    else:
        move = next(move for move in fight["moves"] if not move["refused"])
        fight = post(f"{campaign}/fights/1/{move['action']}", token, **move["body"])

if DICE == "witnessed":
    wait_until(f"{campaign}/events?limit=1000", lambda events: events["items"][-1]["kind"] == "end_cosigned")

with urlopen(f"{campaign}/fights/1/proof") as reply:
    Path("fight.jsonl").write_bytes(reply.read())
Path("receipt.txt").write_text(get(campaign)["receipt"], encoding="utf-8")
print(f"The fight was {fight['status']} in round {fight['round']}. Saved fight.jsonl and receipt.txt.")
print(f"The moderator's page: {made['link']}")
