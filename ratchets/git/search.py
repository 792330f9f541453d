"""Has git say which of many files hold some words. It reads them several times sooner than Python does."""

import re
from collections.abc import Collection

from ratchets.git.repository import Repository

_NOT_PLAIN_ASCII = (r"[^\x01-\x7f]", r"#.*coding[:=]")
"""In another encoding, or with other letters that Python takes for the same, a word has other bytes."""
_GREP = ("grep", "--files-with-matches", "-z", "--text", "--perl-regexp", "--no-color", "--no-recurse-submodules")
_NO_MATCH = 1


def files_that_may_hold(
    repo: Repository, words: Collection[str], endings: Collection[str], in_index: bool
) -> set[str] | None:
    """Of the tracked files with these endings. `None` if git cannot tell, as when it was built without PCRE."""
    if repo.is_sparse or not all(word.isascii() and word.isprintable() for word in words):
        return None
    arguments = ["--no-literal-pathspecs", *_GREP]
    if in_index:
        arguments.append("--cached")
    for regex in (*map(re.escape, words), *_NOT_PLAIN_ASCII):
        arguments += ["-e", regex]  # Each by itself is found sooner than all as alternatives.
    search = repo.start(*arguments, "--", *(f"*{ending}" for ending in endings))
    found = search.output(may_fail=True)
    if search.complaints or search.process.returncode not in (0, _NO_MATCH):
        return None
    return set(found.split("\0"))
