"""A kind's own text as Markdown: what `ratchet explain` prints, and the reference page."""

import json
from collections.abc import Iterator
from textwrap import dedent
from typing import Any

from ratchets.kinds.base import Example, Kind, Schema
from ratchets.rules import with_defaults


def describe(name: str, kind: type[Kind]) -> Iterator[str]:
    yield from (kind.summary, "", dedent(kind.explanation).strip(), "", f"To fix a finding: {kind.fix}.", "")
    # Some defaults differ for a rule that reads artifacts.
    defaults = with_defaults(kind, {"artifacts": None} if "artifacts" in kind.required else {})
    shown = ", ".join(f"`{key} = {toml(defaults[key])}`" for key in ("ci", "baseline", "tests"))
    required = f" Required: {', '.join(f'`{key}`' for key in kind.required)}." if kind.required else ""
    yield f"Defaults: {shown}.{required}"
    if kind.options:
        yield from ("", "| key | meaning |", "|---|---|")
        yield from (f"| `{key}` | {_meaning(option)} |" for key, option in kind.options.items())
    for example in kind.examples:
        yield from _example(name, example)


def toml(value: Any) -> str:
    """A value as one line of TOML, whose strings, numbers and booleans are JSON's."""
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    if isinstance(value, dict):
        pairs = [f"{_key(key)} = {toml(item)}" for key, item in value.items()]
        return f"{{ {', '.join(pairs)} }}"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if name.isidentifier() and name.isascii() else toml(name)


def _meaning(option: Schema) -> str:
    choices = f" One of {', '.join(f'`{choice}`' for choice in option['enum'])}." if "enum" in option else ""
    default = f" Default: `{toml(option['default'])}`." if "default" in option else ""
    return f"{option.get('description', '')}{choices}{default}".replace("|", "\\|")


def _example(name: str, example: Example) -> Iterator[str]:
    yield from ("", "```toml", f"[rules.{name}]", *example.settings.splitlines(), "```")
    for title, files in (
        ("The base holds", example.base),
        ("This passes", example.passes),
        ("This fails", example.fails),
    ):
        if files:
            yield from ("", f"{title}:", "", "```")
            for path, text in files.items():
                yield from (f"==> {path}", text.rstrip("\n"))
            yield "```"
