"""Other names for what is in `tracker.language`."""

from projections.telling.phrases import paragraphs
from tracker.language.catalogue import LANGUAGES, Language, catalogue
from tracker.language.phrases import Catalogue, one_line

__all__ = ["LANGUAGES", "Catalogue", "Language", "catalogue", "one_line", "paragraphs"]
