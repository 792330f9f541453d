"""Which rules the presets of oxlint and Biome hold."""

from functools import cache
from importlib.resources import files


@cache
def table(tool: str) -> dict[str, str]:
    """By rule, the first word of its row in `<tool>.txt`."""
    text = files(__name__).joinpath(f"{tool}.txt").read_text(encoding="utf-8")
    rows = [line.split() for line in text.splitlines() if not line.startswith("#")]
    return {rule: heading for heading, *rules in rows for rule in rules}
