"""Statements that share a line with an earlier one, less those that the language's formatter leaves so."""

import re

from ratchets.languages.packing import Joint, joints

_C_STATEMENT = "if|for|switch|return|do|try|static|void|int|public|private|protected"
_AFTER_BLOCK = {
    "c": _C_STATEMENT,
    "cpp": _C_STATEMENT,
    "java": _C_STATEMENT,
    "rust": "fn|pub|impl|let|for|while|loop|match|return|struct|enum|const|static|use|mod|trait",
}
"""The words that start a statement after a `}`. The other languages need a `;` there."""

_GO_LAST_CLAUSE = r"(?!(?:if|for|switch|select|go|defer)\b)[^;\n]*?(?:[{(,|&]|\{ *+\}) *+\n"
"""The end of a header: no statement starts, and the line ends in a block's brace or unfinished."""
_GO_FIRST_CLAUSE = r"\s*+for\b[^;]*+"
_GO_SHORT_FUNCTION = 100
"""The length up to which gofmt leaves a function's body on its line."""


def count(text: str, code: str, grammar: str) -> int:
    """`code` is the text's mask."""
    return sum(_starts_statement(joint, grammar) for joint in joints(text, code))


def _starts_statement(joint: Joint, grammar: str) -> bool:
    if not joint.is_semicolon:
        return grammar in _AFTER_BLOCK and joint.is_followed_by(rf"(?:{_AFTER_BLOCK[grammar]})\b")
    if grammar == "go":
        return not _is_in_go_header(joint) and not _is_in_short_go_function(joint)
    if grammar == "rust":  # The arguments of a macro need not be statements.
        return not joint.brace_follows(r"\w!")
    return not joint.line_before.lstrip().startswith("#")  # A macro of the preprocessor ends with its line.


def _is_in_go_header(joint: Joint) -> bool:
    """As in `if err := f(); err != nil {` and `for i := 0; i < n; i++ {`."""
    return joint.is_followed_by(_GO_LAST_CLAUSE) or re.fullmatch(_GO_FIRST_CLAUSE, joint.line_before) is not None


def _is_in_short_go_function(joint: Joint) -> bool:
    return joint.brace_follows(r"\bfunc\b[^\n]*") and joint.braces_are_within(_GO_SHORT_FUNCTION)
