"""Files that should not exist."""

from collections.abc import Iterable

from ratchets.kinds.base import Example, Kind
from ratchets.languages.source import Source
from ratchets.sites import Site


class Paths(Kind):
    summary = "Files in scope, whatever they hold."
    explanation = """
        Every file that `include` matches is a site. With `min = 1` the rule says that such a file must exist.
    """
    noun = "file"
    fix = "delete it, or put it somewhere else"
    required = ("include",)
    endings = ("",)
    exemptible = False
    reads_content = False
    examples = (Example('include = ["*.js"]', passes={"a.ts": "export {};\n"}, fails={"a.js": "export {};\n"}),)

    def scan(self, source: Source) -> Iterable[Site]:
        return [Site(source.path, "file")]
