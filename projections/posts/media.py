"""The formats of a post (BBCode, Markdown, plain text): their markup, escaping and length limits."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

from projections.posts import links

Format = Literal["bbcode", "markdown", "text"]
Unit = Literal["characters", "bytes"]
Style = Literal["heading", "item", "strong", "quote", "link", "plain"]

MIN_LENGTH = 500


class Line(NamedTuple):
    """Plain text, in one line unless it is a quote. `note` is the working."""

    style: Style
    text: str
    note: str = ""


def length(text: str) -> int:
    """In UTF-16 units, the strictest way that a forum or a chat counts."""
    return len(text.encode("utf-16-le")) // 2


def size(text: str) -> int:
    """In bytes, as MyBB counts. A browser sends a line break as two."""
    return len(text.encode()) + text.count("\n")


class Medium(ABC):
    limit: int
    unit: Unit = "characters"
    """That of `limit`."""

    @abstractmethod
    def show(self, line: Line) -> str:
        """All markup that it opens it closes, so that a post can be split between any two lines."""

    def split(
        self, lines: Iterable[Line], foot: Iterable[Line], limit: int | None = None, unit: Unit | None = None
    ) -> list[str]:
        """Posts of at most `limit`, in characters unless `unit` says otherwise. Each ends with the `foot`."""
        measure = size if (unit or ("characters" if limit else self.unit)) == "bytes" else length
        ending, gap = "\n\n" + "\n".join(map(self.show, foot)), measure("\n")
        room = max((limit or self.limit) - measure(ending), 100)
        posts: list[list[str]] = [[]]
        used, heading = 0, False
        for line in lines:
            for shown in self._fitting(line, room, measure):
                if used + measure(shown) > room:
                    # A heading goes along with what it heads.
                    along = heading and len(posts[-1]) > 1 and measure(posts[-1][-1]) + gap + measure(shown) <= room
                    posts.append([posts[-1].pop()] if along else [])
                    used = sum(measure(one) + gap for one in posts[-1])
                posts[-1].append(shown)
                used, heading = used + measure(shown) + gap, line.style == "heading"
        return [re.sub("\n{3,}", "\n\n", "\n".join(post).strip("\n")) + ending for post in posts]

    def _fitting(self, line: Line, room: int, measure: Callable[[str], int]) -> Iterator[str]:
        """A line that is too long is cut before it is marked up, at a line's end or a space if there is one."""
        shown = self.show(line)
        if measure(shown) <= room:
            yield shown
        elif line.note:
            yield from self._fitting(line._replace(note=""), room, measure)
            yield from self._fitting(line._replace(style="item", text=line.note, note=""), room, measure)
        else:
            text, middle = line.text, len(line.text) // 2
            cut = next((at for gap in "\n " if (at := text.rfind(gap, middle // 2, middle + 1)) > 0), middle)
            for start, end in links.spans(text):
                if start < cut < end and end - start < len(text):  # An address is cut only if it is too long alone.
                    cut = start or end
            for half in filter(None, (text[:cut].strip(), text[cut:].strip())):
                yield from self._fitting(line._replace(text=half), room, measure)


def _unmentioned(text: str) -> str:
    """A space of no width keeps @everyone from calling anyone, wherever the post is pasted."""
    return text.replace("@", "@\u200b")


def _address(url: str) -> str:
    return quote(url, safe=":/%#?=&")


class BBCode(Medium):
    """Only b, i, quote and url, which every forum has. It has no escape, so brackets become full-width ones."""

    limit = 60_000
    unit = "bytes"  # Within both phpBB's 60,000 characters and MyBB's 65,535 bytes.
    _BRACKETS = str.maketrans("[]", "［］")

    def show(self, line: Line) -> str:
        text, note = (links.written(part, self._escaped) for part in (line.text, line.note))
        working = f" [i]{note}[/i]" if note else ""
        match line.style:
            case "heading":
                return f"\n[b]{text}[/b]{working}"
            case "strong":
                return f"[b]{text}[/b]{working}"
            case "quote":
                return f"[quote]{text}[/quote]"
            case "link":
                return f"[url]{_address(line.text)}[/url]"
        return text + working

    def _escaped(self, words: str) -> str:
        return _unmentioned(words).translate(self._BRACKETS)


class Markdown(Medium):
    """What Discord and CommonMark read alike."""

    limit = 2_000
    _MARKUP = re.compile(r"[\\`*_~|\[\]<>#&$]|^[-+=]", re.MULTILINE)
    _NUMBERED = re.compile(r"^(\d+)([.)])", re.MULTILINE)

    def show(self, line: Line) -> str:
        text, note = self._written(line.text), self._written(line.note)
        working = f" *{note}*" if note else ""
        match line.style:
            case "heading":
                return f"\n**{text}**{working}"
            case "strong":
                return f"- **{text}**{working}"
            case "item":
                return f"- {text}{working}"
            case "quote":
                return "".join(f"> {one}\n" for one in text.split("\n"))
            case "link":
                return f"<{_address(line.text)}>"
        return text + working

    def _written(self, text: str) -> str:
        # Space at a line's start would make code of it, and at its end would undo the bold.
        return links.written("\n".join(one.strip() for one in text.split("\n")), self._escaped, self._link)

    def _escaped(self, words: str) -> str:
        return self._NUMBERED.sub(r"\1\\\2", self._MARKUP.sub(r"\\\g<0>", _unmentioned(words)))

    def _link(self, address: str) -> str:
        """Nothing between angle brackets is markup, but they need a scheme."""
        return f"<https://{address}>" if address.lower().startswith("www.") else f"<{address}>"


class Text(Medium):
    limit = 60_000
    unit = "bytes"

    def show(self, line: Line) -> str:
        if line.style == "quote":
            return "\n".join(f"  > {one}".rstrip() for one in line.text.split("\n"))
        text = f"{line.text}\n    {line.note}" if line.note else line.text
        return f"\n{text}" if line.style == "heading" else text


MEDIA: dict[Format, Medium] = {"bbcode": BBCode(), "markdown": Markdown(), "text": Text()}
