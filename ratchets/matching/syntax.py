"""Syntax patterns and rules of ast-grep from the configuration."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING, Any

from ratchets.errors import BadSetting
from ratchets.languages import COMPONENTS, ECMASCRIPT, GRAMMARS, PYTHON, grammar_of
from ratchets.languages.trees import parse
from ratchets.options import Schema, Settings
from ratchets.validation import nearest

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

OPTIONS: dict[str, Schema] = {
    "language": {
        "type": ["string", "array"],
        "items": {"type": "string"},
        "minItems": 1,
        "description": "The language of `pattern` or `rule`, or several. `typescript` covers `.tsx`, and `cpp` `.h`.",
    },
    "pattern": {"type": "string", "minLength": 1, "description": "An ast-grep pattern, such as `createDb($$$)`."},
    "rule": {"type": "object", "description": "An ast-grep rule, as a table."},
    "constraints": {"type": "object", "description": "An ast-grep rule for each metavariable that has one."},
}

VARIABLE = r"\$+([A-Z_][A-Z_0-9]*)|\$\$\$"
_SPELLINGS = {"c++": "cpp", "c#": "csharp", "golang": "go"}
_CALL_CONTEXTS = {"go": "func f() { %s }", "c": "void f() { %s; }", "cpp": "void f() { %s; }"}
"""Alone, a call in these languages reads as a conversion or a declaration, and would match nothing."""
_COMPLETIONS = ("", ": pass", " pass", " {}", "\ndef f(): pass", " class A {}", "\nfinally: pass", " finally {}")
_MOST_VARIABLES = 4
_IGNORING_CASE = ("php", "html", "css")
_REST_WITH_COMMA = r"(,\s*\$\$\$[A-Z_0-9]*(?=\s*[)\]}])|(?<=[(\[{])\s*\$\$\$[A-Z_0-9]*\s*,(?!\s*\$\$\$))"


class SyntaxQuery:
    def __init__(self, settings: Settings, where: str = "") -> None:
        """`where` is the dotted key of a nested table, with its dot."""
        if "language" not in settings:
            raise BadSetting(f"{where}language", "a `pattern` or `rule` needs it")
        self._key = where + ("pattern" if "pattern" in settings else "rule")
        named = settings["language"]
        names = [named] if isinstance(named, str) else named
        grammars = [_grammar(name, where) for name in names]
        self._queries = {grammar: self._compile(settings, grammar) for grammar in grammars}
        if "typescript" in grammars and "tsx" not in grammars:
            with suppress(BadSetting):  # It is about `<T>x`, which a .tsx file cannot hold.
                self._queries["tsx"] = self._compile(settings, "tsx")
        self.endings = _endings(self._queries)
        variables = re.findall(VARIABLE, json.dumps(list(self._queries.values())))
        self.variables = sorted(set(variables) - {""})
        code = re.sub(rf"{VARIABLE}|#.*|//.*|/\*.*", " ", settings.get("pattern", ""))
        self._word = max(re.findall(r"[A-Za-z_]\w*", code), key=len, default="")
        """A file without it cannot match, and is not parsed."""

    def matches(self, source: Source) -> list[SgNode]:
        is_cpp_header = source.path.endswith(".h") and "cpp" in self._queries
        grammar = "cpp" if is_cpp_header else source.language.grammar_in(source)
        if grammar not in self._queries:
            return []
        if grammar not in _IGNORING_CASE and self._word not in source.text:
            return []
        tree = parse(source.text, "cpp") if is_cpp_header else source.tree
        return tree.find_all(self._queries[grammar])

    def _compile(self, settings: Settings, grammar: str) -> Any:
        parts = []
        if "pattern" in settings:
            parts.append(self._pattern_rule(settings["pattern"].strip(), grammar))
        if "rule" in settings:
            parts.append(settings["rule"])
        rule = parts[0] if len(parts) == 1 else {"all": parts}
        query: Any = {"rule": rule, "constraints": settings.get("constraints")}
        try:
            parse("", grammar).find_all(query)
        except Exception as error:
            raise BadSetting(self._key, f"ast-grep rejects it for {grammar}: {_cause(error)}") from error
        return query

    def _pattern_rule(self, pattern: str, grammar: str) -> Any:
        if _is_broken(pattern, grammar):
            raise BadSetting(self._key, f"it is not valid {grammar}; write it as code, or use `rule` with a `context`")
        return {"any": [{"pattern": _in_context(spelling, grammar)} for spelling in _spellings(pattern)]}


def _endings(grammars: Collection[str]) -> tuple[str, ...]:
    endings = [f".{ending}" for grammar in grammars for ending in GRAMMARS[grammar][1].split()]
    if "cpp" in grammars:
        endings.append(".h")
    if any(GRAMMARS[grammar][0] == ECMASCRIPT for grammar in grammars):
        endings += COMPONENTS
    return tuple(endings)


def _cause(error: Exception) -> str:
    """The last of the numbered causes in an error of ast-grep."""
    last_line = str(error).partition("Stack backtrace")[0].strip().rpartition("\n")[2]
    return re.sub(r"^[0-9]+: ", "", " ".join(last_line.split()))


def _spellings(pattern: str) -> list[str]:
    """`$$$` may stand for nothing, but ast-grep then still wants its comma: `f($A, $$$)` alone would miss `f(a)`."""
    pieces = re.split(_REST_WITH_COMMA, pattern, maxsplit=_MOST_VARIABLES)
    choices = [(piece, "") if index % 2 else (piece,) for index, piece in enumerate(pieces)]
    return ["".join(chosen) for chosen in product(*choices)]


def _grammar(name: str, where: str) -> str:
    spelled = name.strip().lower()
    grammar = spelled if spelled in GRAMMARS else _SPELLINGS.get(spelled) or grammar_of(f".{spelled}")
    if grammar is None:
        raise BadSetting(f"{where}language", f"the scanner has no language `{name}`; {nearest(name, GRAMMARS)}")
    return grammar


def _in_context(pattern: str, grammar: str) -> Any:
    if grammar in _CALL_CONTEXTS:
        sample = re.sub(VARIABLE, "x", pattern)
        call = parse(_CALL_CONTEXTS[grammar] % sample, grammar).find(kind="call_expression")
        if call and call.text() == sample:
            return {"context": _CALL_CONTEXTS[grammar] % pattern, "selector": "call_expression"}
    return pattern


def _is_broken(pattern: str, grammar: str) -> bool:
    """ast-grep takes most broken patterns without a word, and they match nothing."""
    bare = re.sub(r"\"(?:[^\"\\]|\\.)*\"|'(?:[^'\\]|\\.)*'|/[^/\s]+/", "", pattern)
    if any(bare.count(left) != bare.count(right) for left, right in ("()", "[]", "{}")):
        return True
    count = len(re.findall(VARIABLE, pattern))
    if GRAMMARS[grammar][0] not in (PYTHON, ECMASCRIPT) or count > _MOST_VARIABLES:
        return False
    template = re.sub(VARIABLE, "%s", pattern.replace("%", "%%"))
    fillings = product(("x", '"x"', ""), repeat=count)
    samples = (template % filling + end for filling in fillings for end in _COMPLETIONS)
    return all(parse(sample, grammar).find(kind="ERROR") for sample in samples)
