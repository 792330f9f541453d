"""Svelte's components."""

import re

from ratchets.languages.components import Component
from ratchets.languages.components.expressions import Expression
from ratchets.languages.components.markup import NAME_PATH, Reader, Tag
from ratchets.languages.components.program import Code
from ratchets.languages.ecmascript import literals

_KEYWORD = re.compile(r"\s*+(?P<word>:else\s++if\b|[#:@][a-z]++|\.\.\.)?")
_BLOCK_END = re.compile(r"\s*+/(if|each|await|key|snippet)\s*+\}")
_DECLARING = ("@const", ":then", ":catch")
_AS = r"(?<![\w$.])as(?![\w$])"
_THEN = r"(?<=\s)(?:then|catch)(?![\w$])"
_FUNCTION_DIRECTIVE = re.compile(rf"(?:use|transition|in|out|animate):({NAME_PATH.pattern})(?![^|])")
_COMMENT = re.compile(literals.COMMENT)
_IN_VALUE = {quote: re.compile(f"[{{{quote}]") for quote in "\"'"}
_IN_UNQUOTED_VALUE = re.compile(r"[{\s>]|/>")
_TYPED_SCRIPT = re.compile(r"""\slang\s*+=\s*+["']?(?:ts|typescript)["'\s>]""")
_RAW = ("script", "style")


class _Reader(Reader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._is_typed = _TYPED_SCRIPT.search(text) is not None
        """Known ahead, since the script may follow the markup."""

    def braces(self, start: int) -> int:
        if block_end := _BLOCK_END.match(self.text, start + 1):
            self.leave(f"#{block_end[1]}", block_end.end())
            return block_end.end()
        keyword = _KEYWORD.match(self.text, start + 1)
        assert keyword
        word = keyword["word"] or ""
        first = self.past_space(keyword.end()) if word else start + 1
        expression = Expression(self.text, first)
        last = expression.stop(first, ("}",))
        if last is None:
            raise self.broken("an expression does not end", start)
        if word.startswith("#"):
            self.enter(word, start, last + 1)
        if self.past_space(first) < last:
            self._code(word, expression, first, last)
        return last + 1

    def _code(self, word: str, expression: Expression, start: int, end: int) -> None:
        if word == "#each":
            self._each(expression, start, end)
        elif word == "#await":
            self._await(expression, start, end)
        elif word == "#snippet":
            self.parts.program.add(self._snippet(start, end))
        elif word in _DECLARING:
            self.parts.program.add(Code(start, end, "{let "))
        else:
            self.add_expression(start, end)

    def _each(self, expression: Expression, start: int, end: int) -> None:
        """In `list as item, index (key)`, the last `as` is no cast."""
        words = list(expression.at_top_level(_AS, end))
        if not words:
            self.add_expression(start, end)
            return
        list_end, names_start = words[-1]
        keys = [key for key, _ in expression.at_top_level(r"\(", end) if key >= names_start]
        self._declare(start, list_end, names_start, keys[0] if keys else end)
        if keys:
            self.add_expression(keys[0] + 1, max(self.text.rfind(")", keys[0], end), keys[0] + 1))

    def _await(self, expression: Expression, start: int, end: int) -> None:
        promise_end, names_start = next(expression.at_top_level(_THEN, end), (end, end))
        if self.past_space(names_start) < end:
            self._declare(start, promise_end, names_start, end)
        else:
            self.add_expression(start, promise_end)

    def _declare(self, start: int, end: int, names_start: int, names_end: int) -> None:
        """An expression, and the names that get their values from it: `{let _= list , item, index}`."""
        self.parts.program.add(Code(start, end, "{let _=", ","))
        self.parts.program.add(Code(names_start, names_end, "", "}"))

    def _snippet(self, start: int, end: int) -> Code:
        """A function without a body. JavaScript has none, so there its parameters become variables."""
        if self._is_typed:
            return Code(start, end, "function ", ";")
        first = self.text.find("(", start, end) + 1 or end
        listed = self.text[first:end].rpartition(")")[0].rstrip().removesuffix(",")
        return Code(first, first + len(listed), "{let " if listed else "{")

    def attribute(self, tag: Tag, start: int) -> int:
        if self.text[start] == "{":
            return self.braces(start)
        if not self.text.startswith(("//", "/*"), start):
            return super().attribute(tag, start)
        comment = _COMMENT.match(self.text, start)
        if not comment:
            raise self.broken("a comment does not end", start)
        self.parts.comments.append(comment.span())
        return comment.end()

    def attribute_name(self, start: int, end: int) -> None:
        """`use:tooltip` calls `tooltip`."""
        if directive := _FUNCTION_DIRECTIVE.match(self.text, start, end):
            self.add_expression(*directive.span(1))

    def value(self, tag: Tag, start: int) -> int:
        """Text and expressions, in quotes or not. Those of the file's own scripts and styles hold only text."""
        if tag.name in _RAW and not self.open:
            end = super().value(tag, start)
            self.parts.strings.append((start, end))
            return end
        quoted = _IN_VALUE.get(self.text[start : start + 1])
        marks = quoted or _IN_UNQUOTED_VALUE
        text_start, at = start, start + 1 if quoted else start
        while (mark := marks.search(self.text, at)) and mark[0] == "{":
            self._add_string(text_start, mark.start())
            text_start = at = self.braces(mark.start())
        if not mark:
            raise self.broken("an attribute's value does not end", start)
        end = mark.end() if quoted else mark.start()
        self._add_string(text_start, end)
        return end

    def _add_string(self, start: int, end: int) -> None:
        if start < end:
            self.parts.strings.append((start, end))

    def content(self, tag: Tag) -> int:
        if tag.name == "script" and len(self.open) > 1:
            return self.browser_script(tag)
        if tag.name == "script":
            self.import_src(tag)
            return self.script(tag)
        if tag.name == "style":
            return self.style(tag)
        if tag.name == "textarea":
            return self.only_braces(tag, "{")
        is_pug = tag.name == "template" and self.setting(tag, "lang") == "pug"
        return self.raw_text(tag) if is_pug else tag.end


class Svelte(Component):
    reader = _Reader
