"""The suppression comments of Python's tools."""

import re
from collections.abc import Iterator

from ratchets.languages.directives import LINE, Comment, Directive, names

WORDS = "noqa"


def read(comment: Comment) -> Iterator[Directive]:
    if match := re.search(r"# noqa(?::\s?((?:[A-Z]+[0-9]+[,\s]*)+))?", comment.text):
        yield Directive("noqa", names(match[1]), LINE)
