"""Links are made from the request's Host, which may be anything."""

from werkzeug.test import create_environ
from werkzeug.wrappers import Response

from tests.support.http import Site


def test_a_name_that_cannot_be_decoded_does_not_cost_an_invitation_its_reply(tmp_path):
    with Site(tmp_path) as site:
        moderator = site.campaign()
        asked = create_environ(
            f"{moderator.base}/members",
            method="POST",
            json={"name": "Ana", "role": "player"},
            headers={"Authorization": f"Bearer {moderator.token}"},
        )
        invited = Response.from_app(site.app, asked | {"HTTP_HOST": "xn--"})  # The test client fails on the name too.
    assert invited.status_code == 201
    assert invited.json["link"].endswith(f"/c/{moderator.id}#token={invited.json['token']}")
