"""The imports of a JavaScript or TypeScript file, read from the lexer's mask so that no grammar error hides one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages import abridging, is_declaration_file
from ratchets.languages.base import Import, Named
from ratchets.languages.ecmascript import cuts, lexer
from ratchets.languages.trees import field_text, items_of, parent_of, span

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
_REQUIRES = (r"__require\d*", r"require\d*", r"module\.require")
"""Bundlers rename `require` to `__require` or `require2`."""
_ESCAPE = re.compile(r"\\(?:x(\w\w)|u\{?([0-9a-fA-F]{4})\}?|(.))", re.DOTALL)
_FUNCTIONS = ("function_expression", "arrow_function", "generator_function")
_DECLARED_FUNCTIONS = ("function_declaration", "generator_function_declaration", "method_definition")
_LOOK_BACK = 100


def find(source: Source, timed: bool) -> list[Import]:
    """Each by its specifier. Only `timed` tells a `require` in a function from one at the top: that takes a parse."""
    if not any(word in source.text for word in ("import", "export", "require", "Require")):
        return []
    found = [*_statements(source), *_import_calls(source), *_require_calls(source, timed)]
    if is_declaration_file(source.path):
        return [one._replace(type_only=True) for one in found]
    return found


def _statements(source: Source) -> Iterator[Import]:
    for form in _STATEMENTS:
        for match in _matches(source, form):
            phase = match.groupdict().get("phase")
            found = _import(source, match, type_only=phase in ("type", "typeof"), lazy=phase == "defer")
            if not _names_only_types(match):
                yield found
            elif _is_typescript(source):
                yield found._replace(names_only_types=True)
            else:  # Flow always drops such an import.
                yield found._replace(type_only=True)


def _import_calls(source: Source) -> Iterator[Import]:
    for match in _matches(source, "import" + _ARGUMENT):
        is_type = _is_typescript(source) and _stands_as_type(match)
        yield _import(source, match, type_only=is_type, lazy=not is_type)


def _require_calls(source: Source, timed: bool) -> Iterator[Import]:
    code = lexer.tokens(source).code
    made = sorted(set(_MADE_REQUIRE.findall(code))) if "createRequire" in code else []
    if not made and "require" not in code:
        return
    loaders = "|".join([*_REQUIRES, *map(re.escape, made)])
    calls = list(_matches(source, f"(?:{loaders}){_ARGUMENT}"))
    deferred: set[int] = set()
    if timed and calls:
        words = {re.split(r"[^\w$]", call[0])[0] for call in calls}
        deferred = {argument.start for argument in abridging.find(source, words, _deferred_arguments, cuts.find)}
    for match in calls:
        yield _import(source, match, type_only=_follows(_TYPE_REQUIRE, match), lazy=match.start("module") in deferred)


def _matches(source: Source, form: str) -> Iterator[re.Match[str]]:
    """The matches that start a word which is no property, and whose literal is a string that is not empty."""
    code = lexer.tokens(source).code
    for match in re.finditer(form, code):
        before = code[max(match.start() - 3, 0) : match.start()]
        starts_a_word = before == "..." or not re.search(r"[\w$.#]\Z", before)
        start, end = match.span("module")
        if starts_a_word and source.text[start] in "'\"`" and end - start > 2:
            yield match


def _import(source: Source, match: re.Match[str], type_only: bool, lazy: bool) -> Import:
    start, end = match.span("module")
    specifier = _ESCAPE.sub(_unescaped, source.text[start + 1 : end - 1])
    return Import(specifier, match.start(), match.end() if match[0].endswith(")") else end, type_only, lazy)


def _unescaped(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2] or ""
    return chr(int(digits, 16)) if re.fullmatch("[0-9a-fA-F]+", digits) else escape[0][1:]


def _is_typescript(source: Source) -> bool:
    return source.language.grammar != "javascript"


def _stands_as_type(call: re.Match[str]) -> bool:
    """`typeof import("x")`, or `import("x").Row`."""
    return _follows(_TYPE_QUERY, call) or _MEMBER_OF_TYPE.match(call.string, call.end()) is not None


def _follows(form: re.Pattern[str], match: re.Match[str]) -> bool:
    return form.search(match.string, max(match.start() - _LOOK_BACK, 0), match.start()) is not None


def _names_only_types(statement: re.Match[str]) -> bool:
    """Whether it takes nothing but a list, with `type` before every name."""
    parts = statement.groupdict()
    listed = parts.get("list") or ""
    if "type" not in listed or parts.get("default"):
        return False
    return all(_TYPE_ITEM.match(item) for item in listed.split(",") if item.strip())


def _deferred_arguments(source: Source) -> Iterator[Named]:
    """The arguments of calls, in functions that are not called on the spot."""
    calls = source.tree.find_all(kind="call_expression", has={"field": "arguments", "regex": r"""^\(\s*["'`/]"""})
    for call in calls:
        if any(_runs_later(up) for up in call.ancestors()):
            yield from (Named("", *span(argument)) for argument in items_of(call.field("arguments")))


def _runs_later(node: SgNode) -> bool:
    if node.kind() not in _FUNCTIONS:
        return node.kind() in _DECLARED_FUNCTIONS
    above = parent_of(node)
    while above.kind() == "parenthesized_expression":
        above = parent_of(above)
    if above.kind() == "member_expression":
        return field_text(above, "property") not in ("call", "apply")
    return above.kind() != "call_expression"
