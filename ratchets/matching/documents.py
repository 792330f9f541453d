"""JSON, TOML and YAML files as plain data."""

import json
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import Any

import tomli

from ratchets.errors import Unmeasurable
from ratchets.sites import Span

ENDINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml")
MAX_DEPTH, MAX_VALUES = 100, 2_000_000

_JSON_EXTRAS = r'("(?:[^"\\\n]|\\.)*+")|//.*|/\*[\s\S]*?\*/|,(?=(?:\s|//.*+|/\*[\s\S]*?\*/)*+[]}])'
_WITH_COMMENTS = r"(?:\.jsonc|(?:^|/)[tj]sconfig[^/]*\.json|\.(?:vscode|devcontainer)/[^/]*\.json|rc\.json)$"
_TOO_DEEP = f"it nests more than {MAX_DEPTH} deep or has more than {MAX_VALUES:,} values; exclude it"


def read_json(text: str, comments: bool = False) -> Any:
    """With `comments`, also trailing commas, as TypeScript's configuration has them."""
    if comments:
        text = re.sub(_JSON_EXTRAS, lambda match: match[1] or "\n" * match[0].count("\n"), text)
    try:
        return json.loads(text)
    except ValueError as error:
        cause = getattr(error, "msg", error) if text.strip() else "it is empty"
        raise Unmeasurable(f"it is not valid JSON ({cause}); correct it", getattr(error, "lineno", 1)) from error
    except RecursionError as error:
        raise Unmeasurable(_TOO_DEEP) from error


def read(path: str, text: str) -> list[Any]:
    """A file's documents, of which YAML may have several, with only the types that JSON has."""
    try:
        if path.endswith(".toml"):
            return _plain([_read_toml(text)])
        if path.endswith((".yaml", ".yml")):
            return _plain(_read_yaml(text))
        return _plain([read_json(text, bool(re.search(_WITH_COMMENTS, path)))])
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


class Locator:
    """Finds where a path of keys is written: each key at its first place after the one before."""

    def __init__(self, text: str) -> None:
        self._places: dict[str, list[Span]] = {}
        for key in re.finditer(r"""(?:"([^"\n]*+)"|'([^'\n]*+)'|(?<![\w$@-])([\w$@-]++))(?=[ \t]*+[:=.\]])""", text):
            self._places.setdefault(key[1] or key[2] or key[3] or "", []).append(key.span())

    def __call__(self, steps: Sequence[str | int]) -> Span:
        found, skipped = (0, 0), 0
        for step in steps:
            if isinstance(step, int):
                skipped = step  # The items of a list mostly have the same keys.
                continue
            places = self._places.get(step, [])
            if (at := bisect_left(places, (found[1], 0))) < len(places):
                found = places[min(at + skipped, len(places) - 1)]
            skipped = 0
        return found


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
    """A safe loader in which, as in YAML 1.2, `on`, `no` and dates are strings, and unknown tags are passed over."""
    import yaml

    class Loader(yaml.SafeLoader):
        yaml_implicit_resolvers = {
            first: [(tag, form) for tag, form in forms if not tag.endswith((":bool", ":timestamp", ":value"))]
            for first, forms in yaml.SafeLoader.yaml_implicit_resolvers.items()
        }

    def untagged(loader: Any, _: str, node: Any) -> Any:
        return getattr(loader, f"construct_{node.id}")(node)

    Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("^(?:true|True|TRUE|false|False|FALSE)$"), "tTfF")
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
