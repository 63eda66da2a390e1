"""What is wrong with a file, in sentences that have no language yet: the moderator who must mend it chooses one."""

from api.http.responses import ApiError
from tracker.language.phrases import Catalogue, Phrase, say
from tracker.rules.refusal import Malformed


class Unfit(Exception):
    """A cell, or the whole file, cannot be read."""

    def __init__(self, why: Phrase, field: str = "file") -> None:
        super().__init__(why.english)
        self.why, self.field = why, field

    def refusal(self, language: Catalogue) -> Exception:
        return Malformed(language.words(self.why), self.field)


class TooLarge(Unfit):
    def refusal(self, language: Catalogue) -> Exception:
        return ApiError(413, "too_large", language.words(self.why))


def quoted(text: str) -> Phrase:
    return say("“{text}”", text=f"{text[:40]}…" if len(text) > 40 else text)


def more_than_one(name: str) -> Phrase:
    return say("There is more than one {name}.", name=quoted(name))


def thousands(number: int) -> Phrase:
    """For limits, which lie between a thousand and a million."""
    return say("{thousands},{units}", thousands=number // 1000, units=f"{number % 1000:03}")
