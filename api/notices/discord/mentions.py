"""Mentions those whom a fight waits for. A channel is public, so nothing else is ever cause for one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from api.notices.calls import Call, wait_of
from api.notices.contacts import Contact
from api.notices.discord.messages import Serves, question
from api.notices.discord.webhook import Post
from projections.posts.writing import Writer
from projections.telling.phrases import say
from tracker.application.campaign import Campaign

MOST_A_POST = 20
_LONGEST = len("<@9223372036854775807> ")


def room(contacts: Mapping[str, Contact]) -> int:
    return _LONGEST * min(sum(1 for one in contacts.values() if one.discord_id), MOST_A_POST)


def added(
    writer: Writer, posts: Sequence[Post], calls: Sequence[Call], contacts: Mapping[str, Contact], serves: Serves | None
) -> list[Post]:
    """The last post about each fight gets its mentions. If there is none, a post is written for them."""
    campaign, posts = writer.story.campaign, list(posts)
    reachable = {member: one.notices for member, one in contacts.items() if one.discord_id}
    for number, fight in campaign.state.fights.items():
        if serves and not serves(campaign.state.group_of(next(iter(fight.board.sheets or fight.came)))):
            continue
        wanted = [call for call in calls if call.fight == number and call.kind in reachable.get(call.member, ())]
        called = [call.member for call in wanted]
        players = wait_of(campaign, number).players
        awaited = list(dict.fromkeys([*called, *(one for one in players if "move" in reachable.get(one, ()))]))
        last = max((index for index, post in enumerate(posts) if post.fight == number), default=None)
        heading = say("Time is running out") if any(call.kind == "deadline" for call in wanted) else None
        for start in range(0, len(awaited), MOST_A_POST):
            some = tuple(awaited[start : start + MOST_A_POST])
            theirs = tuple(call for call in wanted if call.member in some)
            if last is None or start or heading:
                if not theirs:
                    break
                posts += question(writer, fight, heading, room(contacts))
                last = len(posts) - 1
            posts[last] = replace(posts[last], awaited=some, calls=theirs)
    return posts


def spelled(campaign: Campaign, post: Post, contacts: Mapping[str, Contact]) -> tuple[str, list[str]]:
    """The text, and the ids to ping. Whoever has answered since the post was written is left out."""
    wait = wait_of(campaign, post.fight or 0)
    ids = {member: id for member in post.awaited if wait.is_for(member) and (id := _discord_id(contacts, member))}
    named = " ".join(f"<@{id}>" for id in dict.fromkeys(ids.values()))
    pinged = dict.fromkeys(ids[call.member] for call in post.calls if call.member in ids)
    return f"{named}\n{post.text}" if named else post.text, list(pinged)


def _discord_id(contacts: Mapping[str, Contact], member: str) -> str | None:
    return contacts[member].discord_id if member in contacts else None
