"""Looks at a repository before its configuration is written."""

import os
import re
from collections import Counter
from typing import NamedTuple

from ratchets import inventory
from ratchets.errors import RatchetError
from ratchets.folders import upwards
from ratchets.git.repository import Repository
from ratchets.git.snapshots import Snapshot
from ratchets.kinds.defaults import CAPPED, LINE_CAP, OF_NAMES, default_rules
from ratchets.languages import grammar_of
from ratchets.patterns import Patterns, escape
from ratchets.rules import OWN_FILE, TEST_FILES, Rule, Shared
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
    r"""
    max-lines["']? \s*+ : \s*+ ([\[-])? \s*+    # the rule, and the start of a list in JSON or YAML
    ["']? (?:error|warn|deny|[12])\b ["']?      # a severity that turns it on
    (?(1) (?: \s*+ [,-] \s*+                    # in a list, perhaps the cap: a number, or a table with `max`
        (?: (?P<number>\d{1,9}) | [^\]]{0,500}? \bmax["']? \s*+ : \s*+ (?P<max>\d{1,9}) )
    )? )
    """,
    re.VERBOSE,
)
_ESLINT_DEFAULT = 300
_PREFIX_SHARE = 0.5
_PREFIX_NAMES = 3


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
    folder = _project_folder(workspace.repo)
    cap, cap_source = _existing_cap(head, folder)
    path = folder + OWN_FILE
    sources = Rule(CAPPED, {}, Shared(path, {})).scope(head)
    excluded = _by_name(sources, folder) | _by_attributes(head, sources, folder)
    shared = Shared(path, {"exclude": list(excluded)})
    defaults = [Rule(name, table, shared) for name, table in default_rules(TEST_FILES, cap).items()]
    rules = [rule for rule in defaults if rule.counting.has_excess]
    inventories = inventory.take(workspace.scanner, [inventory.scope_of(head, rule) for rule in rules])
    excluded |= _by_header(workspace.repo, inventories, folder) | _unmeasurable(inventories, folder)
    names = [key for found in inventories if found.rule.name == OF_NAMES for _, key in found.entries]
    languages = Counter(grammar_of(file) or file.rpartition(".")[2] for file in inventories[0].paths)
    return Choices(folder, languages, excluded, cap, cap_source, _common_prefix(names))


def _project_folder(repo: Repository) -> str:
    """The nearest folder at or above the current one that has a manifest, or else the root."""
    for folder in upwards(repo.prefix):
        if any(os.path.lexists(repo.on_disk(folder + name)) for name in _MANIFESTS):
            return folder
    return ""


def _by_name(sources: list[str], folder: str) -> dict[str, str]:
    reasons = dict.fromkeys(_VENDORED, "vendored") | dict.fromkeys(_GENERATED, "generated")
    suspects = list(filter(Patterns(reasons, folder), sources))
    return {pattern: why for pattern, why in reasons.items() if any(map(Patterns([pattern], folder), suspects))}


def _by_attributes(head: Snapshot, sources: list[str], folder: str) -> dict[str, str]:
    """What `.gitattributes` tells GitHub to hide, where it covers source."""
    text = _text(head, f"{folder}.gitattributes")
    marked = re.findall(r"^([^\s#]\S*+).*\slinguist-(generated|vendored)(?:=true)?(?!\S)", text, re.MULTILINE)
    return {
        pattern: f"{why}, says .gitattributes"
        for pattern, why in marked
        if 0 < sum(map(Patterns([pattern], folder), sources)) < len(sources)
    }


def _by_header(repo: Repository, inventories: list[inventory.Inventory], folder: str) -> dict[str, str]:
    """The files with debt whose first lines say that they are generated."""
    with_debt = sorted({path for found in inventories for path, _ in found.entries if path})
    generated = [path for path in with_debt if _is_marked_generated(repo, path)]
    return {escape(path.removeprefix(folder)): "marked as generated" for path in generated}


def _is_marked_generated(repo: Repository, path: str) -> bool:
    try:
        start, _ = repo.boundary.read(path, _HEADER) or (b"", 0)
    except RatchetError:
        return False
    header = start.decode(errors="replace")
    return "generated" in header.lower() and bool(_MARKED_GENERATED.search(header))


def _unmeasurable(inventories: list[inventory.Inventory], folder: str) -> dict[str, str]:
    """Each with its cause, less the remedy after `;` and the details in brackets."""
    excluded = {}
    for found in inventories:
        for path, problem in sorted(found.measured.failed.items()):
            excluded[escape(path.removeprefix(folder))] = re.split(r";| \(", problem.cause)[0]
    return excluded


def _text(head: Snapshot, path: str) -> str:
    """The survey only gathers hints, so it passes over a file that may not be read."""
    try:
        return (head.read(path) or b"").decode("utf-8-sig", "replace")
    except RatchetError:
        return ""


def _existing_cap(head: Snapshot, folder: str) -> tuple[int, str]:
    """The `max-lines` of ESLint or oxlint. Their configuration is read as text, since running it is not safe."""
    for name in sorted(filter(_LINT_CONFIGS.fullmatch, os.listdir(head.repo.on_disk(folder)))):
        without_comments = re.sub(r"(?m)^[ \t]*(?://|#).*", "", _text(head, folder + name))
        if match := _MAX_LINES.search(without_comments):
            return max(int(match["number"] or match["max"] or _ESLINT_DEFAULT), 1), folder + name
    return LINE_CAP, ""


def _common_prefix(names: list[str]) -> str:
    prefixes = Counter(name[: name.index("_", 1) + 1] for name in names if "_" in name[1:])
    for prefix, count in prefixes.most_common(1):
        if count >= _PREFIX_NAMES and count > _PREFIX_SHARE * len(names):
            return prefix
    return ""
