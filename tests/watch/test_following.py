"""`reckon watch` and `reckon serve` as processes of their own, with a real backup and restore."""

import subprocess

import urllib3

from tests.support.servers import RECKON, Reckon, wait_for


def test_a_witness_rides_out_an_outage_and_raises_the_alarm_after_a_restore(tmp_path):
    def post(path, body, token):
        headers = {"Authorization": f"Bearer {token}"}
        reply = urllib3.request("POST", f"{server.url}/api/v1/{path}", json=body, headers=headers, timeout=30)
        assert reply.status == 201
        return reply.json()

    def roll():
        receipt = post(f"campaigns/{made['id']}/rolls", {"dice": "d6", "reason": "Loot"}, made["token"])["receipt"]
        return int(receipt.split(".")[2])

    def job(name):
        command = [RECKON, name, str(tmp_path / "backup"), "--data", str(server.data)]
        subprocess.run(command, env=server.environ, check=True, capture_output=True)

    def hear(words):
        wait_for(lambda: words in said.read_text("utf-8"), words)

    said = tmp_path / "said"
    with Reckon() as server, said.open("wb") as output:
        made = post("campaigns", {"name": "Test", "rules": "horde"}, server.host_token)
        job("backup")
        command = [RECKON, "watch", made["link"], "--interval", "0.1", "--state", str(tmp_path / "witness")]
        with subprocess.Popen(command, stdout=output, stderr=output) as witness:
            try:
                hear("Nothing is wrong")
                server.kill()
                hear("will keep trying")
                server.start()
                hear("The server is back")
                hear(f"{roll()} events, which extend")
                server.stop()
                server.data = tmp_path / "restored"
                job("restore")
                server.start()
                assert witness.wait(60) == 1
            finally:
                witness.kill()
    assert "ALARM: The campaign has shrunk" in said.read_text("utf-8")
