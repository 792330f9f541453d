"""The imports of a JavaScript or TypeScript file, read from the lexer's mask so that no grammar error hides one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.base import Named, span
from ratchets.languages.ecmascript import lexer

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_NAME = r"[\w$]+"
_LIST = r"\{(?P<list>[^{}]*)\}"
_FROM = r'\s*+from\s*+(?P<module>"+)'
_STATEMENTS = (
    rf"import(?![\w$])\s*+(?:(?P<phase>type|typeof|defer|source)(?![\w$])\s*+)??"
    rf"(?:{_NAME}|(?P<default>{_NAME}\s*+,\s*+)?(?:\*\s*+as\s++{_NAME}|{_LIST})){_FROM}",
    rf'export(?![\w$])\s*+(?P<phase>type)?\s*+(?:\*(?:\s*+as\s*+(?:{_NAME}|"+))?|{_LIST}){_FROM}',
    r'import\s*+(?P<module>"+)',
)
_TYPE_ITEM = re.compile(r'\s*+type\s++(?!as\s++[\w$]+\s*+$)[\w$"]')
_ARGUMENT = r'\s*+(?:\?\.|<[^<>()]*>)?\(\s*+(?P<module>"+)\s*+(?:\)|,|as\b)'
_MEMBER_OF_TYPE = re.compile(r"\s*+(?:\.\s*+(?!(?:then|catch|finally)\b)[\w$]|\[)")
_TYPE_QUERY = re.compile(r"\btypeof\s*+\(?\s*+\Z")
_TYPE_REQUIRE = re.compile(rf"\bimport\s++type\s++{_NAME}\s*+=\s*+\Z")
_MADE_REQUIRE = re.compile(rf"(?<![\w$])({_NAME})\s*+=\s*+(?:\(0,\s*+)?(?:[\w$]+\.)?_*createRequire\d*\)?\s*+\(")
_DECLARATION_FILE = re.compile(r"\.d\.(?:\w+\.)?[cm]?ts$")
_ESCAPE = re.compile(r"\\(?:x(\w\w)|u\{?([0-9a-fA-F]{4})\}?|(.))", re.DOTALL)
_FUNCTIONS = ("function_expression", "arrow_function", "generator_function")
_DECLARED_FUNCTIONS = ("function_declaration", "generator_function_declaration", "method_definition")
_LOOK_BACK = 100


def find(source: Source, timed: bool) -> Iterator[tuple[Named, bool, bool]]:
    """Each import by its specifier, whether it is type-only, and whether it is lazy.

    Only `timed` tells a `require` in a function from one at the top, since that takes a parse.
    """
    if not any(word in source.text for word in ("import", "export", "require", "Require")):
        return
    code = lexer.tokens(source).code
    declarations = _DECLARATION_FILE.search(source.path) is not None
    typed = source.language.grammar != "javascript"
    for form in _STATEMENTS:
        for named, match in _matches(source, form):
            yield named, declarations or _takes_only_types(match), match.groupdict().get("phase") == "defer"
    for named, match in _matches(source, "import" + _ARGUMENT):
        in_type = typed and (_follows(_TYPE_QUERY, match) or _MEMBER_OF_TYPE.match(code, match.end()) is not None)
        yield named, declarations or in_type, not in_type
    made = {re.escape(name) for name in _MADE_REQUIRE.findall(code)} if "createRequire" in code else set()
    # Bundlers rename `require` to `__require` or `require2`.
    loaders = "|".join([r"__require\d*", r"require\d*", r"module\.require", *sorted(made)])
    required = list(_matches(source, f"(?:{loaders}){_ARGUMENT}")) if made or "require" in code else []
    deferred = _deferred_strings(source) if timed and required else set()
    for named, match in required:
        yield named, declarations or _follows(_TYPE_REQUIRE, match), match.start("module") in deferred


def _matches(source: Source, form: str) -> Iterator[tuple[Named, re.Match[str]]]:
    """The matches that start a word which is no property, and whose literal is a string."""
    code = lexer.tokens(source).code
    for match in re.finditer(form, code):
        before, literal = code[max(match.start() - 3, 0) : match.start()], source.text[slice(*match.span("module"))]
        if (before == "..." or not re.search(r"[\w$.#]\Z", before)) and literal[0] in "'\"`" and len(literal) > 2:
            end = match.end() if match[0].endswith(")") else match.end("module")
            yield Named(_ESCAPE.sub(_unescaped, literal[1:-1]), match.start(), end), match


def _unescaped(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2] or ""
    return chr(int(digits, 16)) if re.fullmatch("[0-9a-fA-F]+", digits) else escape[0][1:]


def _follows(form: re.Pattern[str], match: re.Match[str]) -> bool:
    return form.search(match.string, max(match.start() - _LOOK_BACK, 0), match.start()) is not None


def _takes_only_types(statement: re.Match[str]) -> bool:
    parts = statement.groupdict()
    if parts.get("phase") in ("type", "typeof"):
        return True
    items = [item for item in (parts.get("list") or "").split(",") if item.strip()]
    return bool(items) and not parts.get("default") and all(map(_TYPE_ITEM.match, items))


def _deferred_strings(source: Source) -> set[int]:
    """Where the first arguments of calls start, in functions that are not called on the spot."""
    calls = source.tree.find_all(kind="call_expression", has={"field": "arguments", "regex": r"""^\(\s*["'`/]"""})
    starts = set()
    for call in calls:
        if any(_runs_later(up) for up in call.ancestors()):
            starts |= {span(argument)[0] for argument in (call.field("arguments") or call).named_children()}
    return starts


def _runs_later(node: SgNode) -> bool:
    if node.kind() not in _FUNCTIONS:
        return node.kind() in _DECLARED_FUNCTIONS
    above = node.parent() or node
    while above.kind() == "parenthesized_expression":
        above = above.parent() or node
    if above.kind() == "member_expression":
        return (above.field("property") or above).text() not in ("call", "apply")
    return above.kind() != "call_expression"
