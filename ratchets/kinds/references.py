"""Uses of names that are being retired."""

from collections.abc import Iterable

from ratchets import strictness
from ratchets.kinds.base import Example, Kind
from ratchets.languages.source import Source
from ratchets.sites import Site


class References(Kind):
    summary = "Uses of the given names, under any import alias."
    explanation = """
        Retires a function or a habit without rewriting its callers first.

        In Python a name is dotted, from its module (`time.sleep`), or bare: a built-in (`print`), a module
        (`requests`), or whatever is imported under that name. A module's name covers what is imported from it. In
        JavaScript and TypeScript it is an identifier (`setTimeout`), or a dotted one (`Date.now`), which may start
        at a parameter or local variable (`page.waitForTimeout`). The import itself, comments and strings are not uses.
    """
    noun = "use"
    fix = "use what replaces it"
    options = {
        "names": {
            "type": "array",
            "minItems": 1,
            "items": {"type": "string", "pattern": r"^[\w\x24]+(\.[\w\x24]+)*$"},
            "description": "Dotted Python names, or JavaScript and TypeScript identifiers.",
        }
    }
    stricter = {"names": strictness.longer}
    required = ("names",)
    revision = 2
    examples = (
        Example(
            'names = ["time.sleep"]',
            passes={"a.py": "from clock import sleep\n\nsleep(1)\n"},
            fails={"a.py": "from time import sleep as nap\n\nnap(1)\n"},
        ),
    )

    def scan(self, source: Source) -> Iterable[Site]:
        for name, start, end in source.language.references(source, self.settings["names"]):
            yield source.site(name, start, end, source.statement_at(start), f"use of {name}")
