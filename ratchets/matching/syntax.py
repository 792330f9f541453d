"""Syntax patterns and rules of ast-grep from the configuration."""

from __future__ import annotations

import json
import re
from itertools import product
from typing import TYPE_CHECKING, Any

from ratchets.errors import BadSetting
from ratchets.languages import ECMASCRIPT, GRAMMARS, PYTHON, grammar_of
from ratchets.languages.base import parse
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


class SyntaxQuery:
    def __init__(self, settings: Settings, where: str = "") -> None:
        """`where` is the dotted key of a nested table, with its dot."""
        if "language" not in settings:
            raise BadSetting(f"{where}language", "a `pattern` or `rule` needs it")
        self._key = where + ("pattern" if "pattern" in settings else "rule")
        self._queries: dict[str, Any] = {}
        named = settings["language"]
        for name in [named] if isinstance(named, str) else named:
            grammar = _grammar(name, where)
            self._queries[grammar] = self._compile(settings, grammar)
            if grammar == "typescript" and "tsx" not in self._queries:
                try:
                    self._queries["tsx"] = self._compile(settings, "tsx")
                except BadSetting:
                    continue  # It is about `<T>x`, which a .tsx file cannot hold.
        self.endings = tuple(f".{ending}" for grammar in self._queries for ending in GRAMMARS[grammar][1].split())
        self.endings += (".h",) * ("cpp" in self._queries)
        self.variables = sorted(set(filter(None, re.findall(VARIABLE, json.dumps([*self._queries.values()])))))
        code = re.sub(rf"{VARIABLE}|#.*|//.*|/\*.*", " ", settings.get("pattern", ""))
        self._word = max(re.findall(r"[A-Za-z_]\w*", code), key=len, default="")

    def matches(self, source: Source) -> list[SgNode]:
        grammar = grammar_of(source.path)
        is_cpp_header = source.path.endswith(".h") and "cpp" in self._queries
        grammar = "cpp" if is_cpp_header else grammar
        ignores_case = grammar in ("php", "html", "css")
        if grammar not in self._queries or not (ignores_case or self._word in source.text):
            return []
        return (parse(source.text, "cpp") if is_cpp_header else source.tree).find_all(self._queries[grammar])

    def _compile(self, settings: Settings, grammar: str) -> Any:
        parts = [settings["rule"]] if "rule" in settings else []
        if "pattern" in settings:
            if _is_broken(settings["pattern"].strip(), grammar):
                raise BadSetting(
                    self._key, f"it is not valid {grammar}; write it as code, or use `rule` with a `context`"
                )
            parts.insert(0, {"pattern": _in_context(settings["pattern"].strip(), grammar)})
        query: Any = {
            "rule": parts[0] if len(parts) == 1 else {"all": parts},
            "constraints": settings.get("constraints"),
        }
        try:
            parse("", grammar).find_all(query)
        except Exception as error:
            cause = " ".join(str(error).partition("Stack backtrace")[0].strip().rpartition("\n")[2].split())
            raise BadSetting(
                self._key, f"ast-grep rejects it for {grammar}: {re.sub(r'^[0-9]+: ', '', cause)}"
            ) from error
        return query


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
    samples = (template % fillers + end for fillers in product(("x", '"x"', ""), repeat=count) for end in _COMPLETIONS)
    return all(parse(sample, grammar).find(kind="ERROR") for sample in samples)
