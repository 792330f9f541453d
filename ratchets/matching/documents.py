"""JSON, TOML and YAML files as plain data."""

import json
import re
from typing import Any

import tomli

from ratchets.errors import PastLimit, Unmeasurable
from ratchets.matching.limits import TOO_LARGE, ValueCount

ENDINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml")

_STRING = r'("(?:[^"\\\n]|\\.)*+"?|/\*(?:[^*]|\*(?!/))*+\Z)'
"""What stays as it is: a string, and a comment that does not end. Each is taken whole, so it is read only once."""
_COMMENT = rf"{_STRING}|//.*|/\*[\s\S]*?\*/"
_LAST_COMMA = rf"{_STRING}|,(?=\s*+[\]}}])"
_WITH_COMMENTS = r"(?:(?:^|/)[tj]sconfig[^/]*\.json|\.(?:vscode|devcontainer)/[^/]*\.json|rc\.json)$"


def strict_json(text: str) -> str:
    """With spaces for comments and trailing commas, which TypeScript's configuration and its like may have."""
    for extra in (_COMMENT, _LAST_COMMA):
        text = re.sub(extra, lambda match: match[1] or re.sub(".", " ", match[0]), text)
    return text


def read_json(text: str, comments: bool = False) -> Any:
    text = strict_json(text) if comments else text
    try:
        return json.loads(text)
    except ValueError as error:
        cause = getattr(error, "msg", error) if text.strip() else "it is empty"
        raise Unmeasurable(f"it is not valid JSON ({cause}); correct it", getattr(error, "lineno", 1)) from error
    except RecursionError as error:
        raise PastLimit(TOO_LARGE) from error


def form_of(path: str, text: str) -> str:
    """A file with no telling name, such as `.prettierrc`, is JSON if it starts like it, and otherwise YAML."""
    ending = path.rpartition(".")[2]
    if ending in ("toml", "yaml", "yml"):
        return ending.replace("yml", "yaml")
    is_json = path.endswith(ENDINGS) or text.lstrip().startswith(("{", "[", "/"))
    return "json" if is_json else "yaml"


def read(path: str, text: str) -> list[Any]:
    """A file's documents, of which YAML may have several, with only the types that JSON has."""
    form = form_of(path, text)
    try:
        if form == "json":
            may_have_comments = not path.endswith(".json") or re.search(_WITH_COMMENTS, path) is not None
            return _plain([read_json(text, may_have_comments)])
        return _plain([_read_toml(text)] if form == "toml" else _read_yaml(text))
    except RecursionError as error:
        raise PastLimit(TOO_LARGE) from error


def follow(document: Any, pointer: str) -> Any:
    """The value at a JSON pointer. Raises `LookupError`."""
    for step in pointer.split("/")[1:]:
        name = step.replace("~1", "/").replace("~0", "~")
        if isinstance(document, list) and name.isdecimal():
            document = document[int(name)]
        elif isinstance(document, dict):
            document = document[name]
        else:
            raise LookupError(pointer)
    return document


def _read_toml(text: str) -> Any:
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise Unmeasurable(f"it is not valid TOML ({error.msg}); correct it", error.lineno) from error


def _read_yaml(text: str) -> list[Any]:
    from ratchets.matching import yaml_documents

    return yaml_documents.read(text)


def _plain(documents: list[Any]) -> list[Any]:
    count = ValueCount()

    def convert(value: Any, depth: int) -> Any:
        count.add(1, depth)
        if isinstance(value, dict):
            return {str(key): convert(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [convert(item, depth + 1) for item in value]
        return value if value is None or isinstance(value, str | int | float) else str(value)

    return [convert(document, 0) for document in documents]
