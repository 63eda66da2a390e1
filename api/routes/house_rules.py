"""A campaign's house rules, in words and as a file. Loading a file is the command `adopt_house_rules`."""

import json

from flask import Response

from api.http.call import Call
from api.http.reply_fields import Reply, several, text
from api.http.responses import HEADERS
from api.http.routing import Routes
from api.routes.story import InLanguage
from projections.models.house_rules import house_rules_file, house_rules_told
from projections.models.stories import Story
from tracker.rules.codec import Json

routes = Routes("house_rules")


class ToldSetting(Reply):
    name = text("Its name in `settings`.")
    label = text()
    value = text()
    usual = text("The game's default, if the campaign has another value.", allow_none=True)


class ToldEntry(Reply):
    name = text()
    sentence = text("What it does, or how it differs from the game's own.", data_key="text")


class ToldShelf(Reply):
    shelf = text("Its name in `library`.")
    label = text()
    entries = several(ToldEntry)


class HouseRules(Reply):
    settings = several(ToldSetting)
    library = several(ToldShelf, "Only what the campaign has added or changed.")


@routes.get("house-rules", query=InLanguage, gives=HouseRules)
def tell_house_rules(call: Call) -> Json:
    """The settings and the campaign's own library, in words."""
    story = Story(call.service, call.campaign, call.viewer, call.query(InLanguage).lang)
    return house_rules_told(story.scene(), story.words)


@routes.get("house-rules.json", gives="application/json")
def download_house_rules(call: Call) -> Response:
    """The house rules as a file. Post it to `house-rules` of another campaign of the same game."""
    campaign = call.campaign
    file = json.dumps(house_rules_file(campaign.book, campaign.state), indent=2, ensure_ascii=False)
    headers = [*HEADERS, ("Content-Disposition", f'attachment; filename="house-rules-{campaign.id[:8]}.json"')]
    return Response(f"{file}\n", headers=headers, content_type="application/json")
