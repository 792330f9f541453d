"""A rule that looks at nothing always passes, so that is reported."""

from collections.abc import Iterable, Iterator

from ratchets.checking.rule_check import RuleCheck
from ratchets.checking.severity import Severities
from ratchets.findings import UNMEASURED, WARNING, Finding
from ratchets.measure.scanner import Scanner
from ratchets.rules import Rule


def empty_include(check: RuleCheck, severities: Severities) -> Iterator[Finding]:
    rule, changes = check.rule, check.changes
    if not rule.includes or not rule.kind.reads_content or rule.artifacts:
        return
    if _has_files(rule, changes.in_head) or _has_files(rule, rule.readable(changes.head)):
        return
    message, advice = _cause_and_remedy(check)
    if _had_files(check):
        severity, message = severities.error(rule), f"{message}, and it did at the base"
    else:
        severity = WARNING
    yield Finding(rule.name, UNMEASURED, severity, rule.shared.path or "", message, advice)


def _has_files(rule: Rule, paths: Iterable[str]) -> bool:
    return any(rule.covers(path) and (not rule.includes or rule.includes(path)) for path in paths)


def _had_files(check: RuleCheck) -> bool:
    rule, former, base = check.rule, check.setup.counterpart, check.changes.base
    if _has_files(rule, check.changes.in_base):
        return True
    if base is None or former is None or former.settings.get("include") == rule.settings["include"]:
        return False
    return _has_files(former, former.readable(base))


def _cause_and_remedy(check: RuleCheck) -> tuple[str, str]:
    rule = check.rule
    assert rule.includes
    subject = f"`include` of {rule.name} matches no file"
    example = min(filter(rule.includes, check.changes.head.files), default=None)
    if example is None or _had_files(check):
        return subject, "point `include` at the files' present place, or remove the rule"
    if rule.reads(example):
        return f"{subject} in scope ({example}: {rule.exclusion(example)})", "widen the scope, or remove the rule"
    endings = ", ".join(rule.kind.endings)
    remedy = f"the kind {rule.kind_name} reads {endings}; include such files, or use a kind that reads any text"
    return f"{subject} that the rule reads, only such as {example}", remedy


def doubtful_settings(scanner: Scanner, check: RuleCheck) -> Iterator[Finding]:
    """Asking may list the whole repository, so it is done only where the branch can have changed the answer."""
    rule, changes, setup = check.rule, check.changes, check.setup
    is_new = setup.counterpart is None or setup.has_changed
    if changes.base is None or is_new or rule.kind.spreads(changes.edited, changes.added_or_deleted):
        for doubt in rule.kind.doubts(scanner.tree(changes.head, rule)):
            yield Finding(rule.name, UNMEASURED, WARNING, rule.shared.path or "", doubt)
