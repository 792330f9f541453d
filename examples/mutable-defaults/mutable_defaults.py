"""A kind for ratchet, in a package of its own."""

from collections.abc import Iterator

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from ratchets import Example, Kind, Site, Source, Unmeasurable


class MutableDefaults(Kind):
    summary = "Parameters whose default is a list, a dict or a set."
    explanation = "A default is made once, so every call that changes it changes it for the next."
    noun = "mutable default"
    fix = "default to None, and make the value inside the function"
    endings = (".py",)
    examples = (Example("", passes={"a.py": "def f(x=()): ...\n"}, fails={"a.py": "def f(x=[]): ...\n"}),)

    def scan(self, source: Source) -> Iterator[Site]:
        if "def" not in source.text and "lambda" not in source.text:
            return
        try:
            positions = MetadataWrapper(cst.parse_module(source.text)).resolve(PositionProvider)
        except cst.ParserSyntaxError as error:
            raise Unmeasurable("it is not valid Python; fix it or exclude it", error.raw_line) from error
        for node in positions:
            if isinstance(node, cst.Param) and isinstance(node.default, cst.List | cst.Dict | cst.Set):
                edges = (positions[node.name].start, positions[node.default].end)
                start, end = (source.line_starts[edge.line - 1] + edge.column for edge in edges)
                yield source.site("default", start, end)
