import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from projections.posts.media import MEDIA, MIN_LENGTH, Line, length

MARKUP = ["<script>", "[url=http://a]", "[/b]", "@everyone", "<@1>", "**", "_", "`", "~~", "||", "\\", "&amp;", "# "]
MARKUP += ["- ", "+ ", "1. ", "2) ", "> ", "![a](b)", "---", "===", "    ", "x", " ", "🧟"]
TYPED = st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join).filter(str.strip)
FOOT = [Line("link", "https://example.org/c/1"), Line("plain", "Receipt: RECKON1." + "A" * 170)]
MARKDOWN = MarkdownIt("commonmark").enable("strikethrough")


def read(markdown):
    """The kinds of thing that a Markdown reader makes of it, and the text that it shows."""
    tokens = [child for token in MARKDOWN.parse(markdown) for child in token.children or [token]]
    shown = "".join(token.content for token in tokens).replace("\u200b", "")
    return {token.type.removesuffix("_open").removesuffix("_close") for token in tokens} - {"text", "paragraph"}, shown


@given(TYPED, TYPED)
def test_what_was_typed_stays_text_in_markdown(text, note):
    show, both = MEDIA["markdown"].show, f"{text.strip()} {note.strip()}"
    assert read(show(Line("item", text, note))) == ({"bullet_list", "list_item", "em"}, both)
    assert read(show(Line("heading", text))) == ({"strong"}, text.strip())
    assert read(show(Line("quote", f"{text}\n{note}"))) == ({"blockquote", "softbreak"}, text.strip() + note.strip())
    assert "@e" not in show(Line("item", text, note))


@given(TYPED, TYPED)
def test_what_was_typed_stays_text_in_bbcode(text, note):
    shown = MEDIA["bbcode"].show(Line("strong", text, note))
    assert re.findall(r"\[[^\]]*\]?|\]", shown) == ["[b]", "[/b]", "[i]", "[/i]"]
    assert "@e" not in shown


@pytest.mark.parametrize("format", MEDIA)
@settings(max_examples=40)
@given(
    st.lists(
        st.builds(
            Line,
            st.sampled_from(["heading", "item", "strong", "quote"]),
            st.builds(str.__mul__, TYPED.map("w{}".format), st.sampled_from([1, 1, 9, 150])),
            st.sampled_from(["", "a sum", "1 + " * 200 + "1"]),
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from([MIN_LENGTH, 2_000]),
)
def test_a_split_loses_nothing_and_breaks_neither_markup_nor_receipt(format, lines, limit):
    posts = MEDIA[format].split(lines, FOOT, limit)
    assert all(length(post) <= limit and post.endswith(FOOT[1].text) for post in posts)
    assert "".join(post.rpartition("\n\n")[0] for post in posts).count("w") == sum(
        line.text.count("w") for line in lines
    )
    for post in posts:
        if format == "bbcode":
            assert all(post.count(f"[{tag}]") == post.count(f"[/{tag}]") for tag in ("b", "i", "quote", "url"))
        if format == "markdown":
            assert read(post)[0] <= {"bullet_list", "list_item", "strong", "em", "blockquote", "softbreak", "link"}


def test_a_heading_is_not_left_behind_at_the_end_of_a_post():
    lines = [Line("item", "a" * 250), Line("heading", "Round 2"), Line("item", "b" * 100)]
    assert [post.split("\n")[0][:7] for post in MEDIA["text"].split(lines, FOOT, 500)] == ["aaaaaaa", "Round 2"]


ADDRESSES = [
    "https://example.org/wiki/Night_of_the_Dead_(1968)#Plot",
    "https://maps.example.org/@48.85,2.35,15z?a=1&b=~2*3$",
    "http://localhost:8000/_a_/Köln_",
]


@pytest.mark.parametrize("format", MEDIA)
@pytest.mark.parametrize("address", ADDRESSES)
def test_a_link_survives_whole_wherever_a_post_is_split(format, address):
    for before in range(0, 120, 7):
        story = Line("quote", f"{'word ' * before}(see {address}). {'more ' * 30}")
        assert any(address in post for post in MEDIA[format].split([story], FOOT, MIN_LENGTH))


def test_a_link_is_a_link_and_the_words_around_it_stay_text():
    shown = MEDIA["markdown"].show(Line("quote", f"*Look*: [map]({ADDRESSES[1]}), @everyone. www.example.org/a_b!"))
    targets = [child.attrGet("href") for token in MARKDOWN.parse(shown) for child in token.children or []]
    assert list(filter(None, targets)) == [ADDRESSES[1], "https://www.example.org/a_b"]
    assert read(shown)[1] == f"*Look*: [map]({ADDRESSES[1]}), @everyone. https://www.example.org/a_b!"
    assert "@e" not in shown


@given(TYPED)
def test_a_link_cannot_carry_markup_or_call_everyone(text):
    line = Line("strong", f"https://example.org/{text}")
    bbcode, markdown = MEDIA["bbcode"].show(line), MEDIA["markdown"].show(line)
    assert re.findall(r"\[[^\]]*\]?|\]", bbcode) == ["[b]", "[/b]"]
    assert read(markdown)[0] == {"bullet_list", "list_item", "strong", "link"}
    assert "@e" not in bbcode + markdown


@pytest.mark.parametrize(("asked", "most"), [((), 65_535), ((1_000, "bytes"), 1_000)])
def test_a_post_fits_a_forum_that_counts_bytes(asked, most):
    posts = MEDIA["bbcode"].split([Line("item", "Зомби")] * 12_000, FOOT, *asked)
    assert most * 0.9 < max(len(post.replace("\n", "\r\n").encode()) for post in posts) <= most
