"""Looks at a repository before its configuration is written."""

import os
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from ratchets import config, inventory
from ratchets.folders import upwards
from ratchets.git.snapshots import Snapshot
from ratchets.languages import grammar_of
from ratchets.patterns import Patterns, escape
from ratchets.rules import Rule, Shared
from ratchets.workspace import Workspace

_MANIFESTS = ("pyproject.toml", "package.json")
_VENDORED = ("vendor/", "vendored/", "_vendor/", "third_party/", "third-party/", "node_modules/", "site-packages/")
_GENERATED = ["generated/", "__generated__/", "_generated/", "/dist/", "/build/", "*.generated.*", "*.gen.*"]
_GENERATED += ["*.min.js", "*.bundle.js", "*_pb2.py", "*_pb2.pyi", "*_pb2_grpc.py", "*.pb.go", "*.pb.cc", "*.pb.h"]
_MARKED_GENERATED = re.compile(
    r"^\W*(?:@generated\b|.*\bgenerated\b.*\bdo not (?:edit|modify))", re.IGNORECASE | re.MULTILINE
)
_HEADER = 600
_LINT_CONFIGS = re.compile(r"(?:eslint|oxlint)\.config\.\w+|\.eslintrc(?:\.\w+)?|\.oxlintrc\.jsonc?|package\.json")
_MAX_LINES = re.compile(
    r"""max-lines["']?\s*:\s*(?:\[|-)\s*["']?(?:error|warn|deny|[12])["']?\s*[,-]\s*(?:(\d+)|[^\]]*?\bmax["']?\s*:\s*(\d+))"""
    r"""|max-lines["']?\s*:\s*\[?\s*["']?(?:error|warn|deny|[12])\b"""
)
_ESLINT_DEFAULT = 300
_PREFIX_SHARE, _PREFIX_NAMES = 0.5, 3


class Choices(NamedTuple):
    folder: str
    languages: Counter[str]
    excluded: dict[str, str]
    """Why, by pattern."""
    cap: int
    cap_source: str
    prefix: str


def look(workspace: Workspace) -> Choices:
    head = workspace.head
    folders = upwards(workspace.repo.prefix)
    folder = next(
        f for f in folders if not f or any(os.path.exists(head.repo.on_disk(f + name)) for name in _MANIFESTS)
    )
    cap, cap_source = _existing_cap(head, folder)
    path = folder + config.OWN_FILE
    sources = Rule("line-cap", {}, Shared(path, {})).scope(head)
    excluded = _by_name(sources, folder) | _by_attributes(workspace, sources, folder)
    shared = Shared(path, {"exclude": list(excluded)})
    rules = [Rule(name, table, shared) for name, table in config.starter_rules(shared, cap).items()]
    stocks = inventory.take(workspace.scanner, [inventory.scope_of(head, rule) for rule in rules])
    for file in sorted({place for stock in stocks for place, _ in stock.entries if place}):
        if _is_marked_generated(head.repo.on_disk(file)):
            excluded[escape(file.removeprefix(folder))] = "marked as generated"
    for stock in stocks:
        for file, (cause, _) in sorted(stock.measured.failed.items()):
            excluded[escape(file.removeprefix(folder))] = cause.partition(";")[0].partition(" (")[0]
    names = [key for stock in stocks if stock.rule.kind.distinct for _, key in stock.entries]
    languages = Counter(str(grammar_of(file)) for file in stocks[0].paths)
    return Choices(folder, languages, excluded, cap, cap_source, _common_prefix(names))


def _by_name(sources: list[str], folder: str) -> dict[str, str]:
    reasons = dict.fromkeys(_VENDORED, "vendored") | dict.fromkeys(_GENERATED, "generated")
    suspects = list(filter(Patterns(reasons, folder), sources))
    return {pattern: why for pattern, why in reasons.items() if any(map(Patterns([pattern], folder), suspects))}


def _by_attributes(workspace: Workspace, sources: list[str], folder: str) -> dict[str, str]:
    """What `.gitattributes` tells GitHub to hide, where it covers source."""
    text = (workspace.head.read(f"{folder}.gitattributes") or b"").decode("utf-8-sig", "replace")
    marked = re.findall(r"^([^\s#]\S*).*\slinguist-(generated|vendored)(?:=true)?(?!\S)", text, re.MULTILINE)
    return {
        pattern: f"{why}, says .gitattributes"
        for pattern, why in marked
        if 0 < sum(map(Patterns([pattern], folder), sources)) < len(sources)
    }


def _is_marked_generated(location: str) -> bool:
    with suppress(OSError), open(location, "rb", buffering=0) as file:
        start = file.read(_HEADER).decode(errors="replace")
        return "generated" in start.lower() and bool(_MARKED_GENERATED.search(start))
    return False


def _existing_cap(head: Snapshot, folder: str) -> tuple[int, str]:
    """The `max-lines` of ESLint or oxlint. Their configuration is read as text, since running it is not safe."""
    for path in sorted(
        folder + name for name in os.listdir(head.repo.on_disk(folder)) if _LINT_CONFIGS.fullmatch(name)
    ):
        text = re.sub(r"(?m)^\s*(?://|#).*", "", (head.read(path) or b"").decode(errors="replace"))
        if match := _MAX_LINES.search(text):
            return max(int(match[1] or match[2] or _ESLINT_DEFAULT), 1), path
    return config.LINE_CAP, ""


def _common_prefix(names: list[str]) -> str:
    prefixes = Counter(name[: name.index("_", 1) + 1] for name in names if "_" in name[1:])
    for prefix, count in prefixes.most_common(1):
        if count >= _PREFIX_NAMES and count > _PREFIX_SHARE * len(names):
            return prefix
    return ""
