"""The suppression comments of JavaScript's and TypeScript's tools."""

import re
from collections.abc import Iterator

from ratchets.languages.directives import BLOCK, CLOSE, FILE, LINE, NEXT, OPEN, Comment, Directive, Form, names

_START = r"\A/[/*]\s*"
_ESLINT_EXTENTS = {"disable-next-line": NEXT, "disable-line": LINE, "disable": OPEN, "enable": CLOSE}
_BIOME_EXTENTS = {"": NEXT, "-all": FILE, "-start": OPEN, "-end": CLOSE}
_COVERAGE_EXTENTS = {"file": FILE, "start": OPEN, "stop": CLOSE}
_OFF = r"""([@\w/-]+)["']?\s*:\s*\[?\s*["']?(?:off|0)\b"""


def _eslint(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """oxlint reads ESLint's comments too, and takes more of them: `// eslint-disable`, and a reason after one dash."""
    listed = re.split(r"--|\s-\s", match[2].removesuffix("*/"))[0]
    if match[1] != "disable-line" or "\n" not in match[0]:
        yield Directive("eslint", names(listed), _ESLINT_EXTENTS[match[1]])


def _eslint_settings(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    settings = re.sub(r",\s*\{[^\]]*\}", "", re.split(r"\s--+\s", match[1])[0])
    if rules := tuple(dict.fromkeys(re.findall(_OFF, settings))):
        yield Directive("eslint", rules, FILE)


def _typescript(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("ts", (match[1],), NEXT)


def _nocheck(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if comment.leading:
        yield Directive("ts", (), FILE, detail="`@ts-nocheck` turns the type checker off for the file")


def _biome(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    extent = _BIOME_EXTENTS[match[1] or ""]
    if extent == FILE and not comment.leading:
        return
    categories = names(re.sub(r"\([^)]*\)", "", match[2]))
    groups = [name for name in categories if re.fullmatch(r"lint(?:/\w+)?", name) and name != "lint/plugin"]
    if groups:
        yield Directive("biome", (), extent, detail=f"`{groups[0]}` is a whole group of rules")
    if rules := tuple(name for name in categories if name not in groups):
        yield Directive("biome", rules, extent)


def _prettier(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("prettier", ("ignore",), comment.extent)


def _coverage(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """A count of lines makes it a block, so that `ignore next 50` is wider than `ignore next`."""
    many = match[2] and match[2].lstrip("0") not in ("", "1")
    yield Directive("coverage", ("ignore",), BLOCK if many else _COVERAGE_EXTENTS.get(match[1], NEXT))


FORMS: tuple[Form, ...] = (
    ("lint", rf"(?s){_START}(?:es|ox)lint-({'|'.join(_ESLINT_EXTENTS)})(?=\s|\*/|\Z)(.*)", _eslint),
    ("lint", r"(?s)\A/\*\s*eslint\s(.*)", _eslint_settings),
    ("@ts-", r"(?:\A///?\s*|(?:\A(?=/\*)|\n)[^\S\n]*+[/*]*+[^\S\n]*+)@ts-(ignore|expect-error)[^\n]*\Z", _typescript),
    ("@ts-", r"(?i)\A///?\s*@ts-nocheck(?![^\s:])", _nocheck),
    ("ignore", r"(?m)^[\s/*]*?biome-ignore(-all|-start|-end)?\s+([^:\n]+):[^\S\n]*+(?!\*/)\S", _biome),
    ("ignore", rf"{_START}prettier-ignore\s*(?:\*/)?\Z", _prettier),
    (
        "ignore",
        r"\A/[/*]+\s*(?:istanbul|[cv]8|node:coverage)\s+ignore\s+(if|else|next|file|start|stop)\b(?: (\d+))?",
        _coverage,
    ),
)
