"""JSON, TOML and YAML files as plain data."""

import json
import re
from functools import cache
from typing import Any

import tomli

from ratchets.errors import Unmeasurable

ENDINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml")
MAX_DEPTH, MAX_VALUES = 100, 2_000_000

_STRING = r'("(?:[^"\\\n]|\\.)*+"?|/\*(?:[^*]|\*(?!/))*+\Z)'
"""What stays as it is: a string, and a comment that does not end. Each is taken whole, so it is read only once."""
_COMMENT = rf"{_STRING}|//.*|/\*[\s\S]*?\*/"
_LAST_COMMA = rf"{_STRING}|,(?=\s*+[\]}}])"
_WITH_COMMENTS = r"(?:(?:^|/)[tj]sconfig[^/]*\.json|\.(?:vscode|devcontainer)/[^/]*\.json|rc\.json)$"
_YAML_SCALARS = {
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "[-+]?(?:0|[1-9][0-9]*)|0x[0-9a-fA-F]+",
    "float": r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)",
}
_TAGS_OF_YAML_1_1 = (":bool", ":int", ":float", ":timestamp", ":value")
_TOO_DEEP = f"it nests more than {MAX_DEPTH} deep or has more than {MAX_VALUES:,} values; exclude it"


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
        raise Unmeasurable(_TOO_DEEP) from error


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
        raise Unmeasurable(_TOO_DEEP) from error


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
    import yaml

    try:
        return list(yaml.load_all(text, _yaml_loader())) or [None]
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or error
        raise Unmeasurable(f"it is not valid YAML ({cause}); correct it", mark.line + 1 if mark else 1) from error


@cache
def _yaml_loader() -> Any:
    """A safe loader in which, as in YAML 1.2, `on`, `22:22` and dates are strings, and unknown tags are passed over."""
    import yaml

    class Loader(yaml.SafeLoader):
        yaml_implicit_resolvers = {
            first: [(tag, form) for tag, form in forms if not tag.endswith(_TAGS_OF_YAML_1_1)]
            for first, forms in yaml.SafeLoader.yaml_implicit_resolvers.items()
        }

    def untagged(loader: Any, _: str, node: Any) -> Any:
        return getattr(loader, f"construct_{node.id}")(node)

    for name, form in _YAML_SCALARS.items():
        Loader.add_implicit_resolver(f"tag:yaml.org,2002:{name}", re.compile(f"^(?:{form})$"), None)
    Loader.add_multi_constructor("", untagged)
    return Loader


def _plain(documents: list[Any]) -> list[Any]:
    """YAML's aliases can make a small file stand for an endless one, so the values are counted."""
    left = MAX_VALUES

    def convert(value: Any, depth: int) -> Any:
        nonlocal left
        left -= 1
        if left < 0 or depth > MAX_DEPTH:
            raise Unmeasurable(_TOO_DEEP)
        if isinstance(value, dict):
            return {str(key): convert(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [convert(item, depth + 1) for item in value]
        return value if value is None or isinstance(value, str | int | float) else str(value)

    return [convert(document, 0) for document in documents]
