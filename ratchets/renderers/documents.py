"""Findings for programs: JSON, SARIF and GitLab's Code Quality report."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import Any
from urllib.parse import quote

from ratchets import __version__
from ratchets.findings import ERROR, NOTICE, WARNING, Finding, Verdict
from ratchets.renderers.text import reason_suffix

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_SARIF_LEVELS = {ERROR: "error", WARNING: "warning", NOTICE: "note"}
_SARIF_RESULTS = 25_000
_SARIF_DESCRIPTION = 1024
"""GitHub's limits on the results of a run, and on the characters of a description."""
_SARIF_MARKUP = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
"""Square brackets would make a link, and braces a placeholder."""
_GITLAB_SEVERITIES = {ERROR: "major", WARNING: "minor", NOTICE: "info"}


def dump(document: Any) -> str:
    """ASCII, and with nothing that a CI runner would obey if the document were printed to its log."""
    return json.dumps(document, allow_nan=False).replace("##", "#\\u0023") + "\n"


def as_json(verdict: Verdict) -> str:
    rules = {
        balance.rule: {"base": balance.base, "head": balance.head, "added": balance.added, "paid": balance.paid}
        for balance in verdict.balances
    }
    return dump(
        {
            "version": 1,
            "base": verdict.base,
            "compared": verdict.compared,
            "notes": list(verdict.notes),
            "rules": rules,
            "findings": [_json_finding(finding) for finding in verdict.findings],
        }
    )


def _json_finding(finding: Finding) -> dict[str, Any]:
    fields = finding._asdict()
    del fields["excerpt"]
    return fields


def as_sarif(verdict: Verdict) -> str:
    summaries = {finding.rule: "A change to the configuration." for finding in verdict.findings}
    summaries |= {balance.rule: balance.summary or balance.rule for balance in verdict.balances}
    rules = [_sarif_rule(name, summary) for name, summary in summaries.items()]
    findings = _within_sarif_limit(verdict.findings)
    run = {
        "tool": {"driver": {"name": "ratchet", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": verdict.exit_code != 2}],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, identity) for finding, identity in _identified(findings)],
    }
    return dump({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _within_sarif_limit(findings: list[Finding]) -> list[Finding]:
    """The worst findings are kept, and those with a reason can claim half of the room."""
    if len(findings) <= _SARIF_RESULTS:
        return findings
    with_reason = [finding for finding in findings if finding.reason]
    others = [finding for finding in findings if not finding.reason]
    with_reason = with_reason[: max(_SARIF_RESULTS // 2, _SARIF_RESULTS - len(others))]
    return others[: _SARIF_RESULTS - len(with_reason)] + with_reason


def _sarif_rule(name: str, summary: str) -> dict[str, Any]:
    return {
        "id": name,
        "shortDescription": {"text": summary[:_SARIF_DESCRIPTION]},
        "fullDescription": {"text": f"{summary} Their number may shrink and may not grow."[:_SARIF_DESCRIPTION]},
        "help": {"text": f"Run `ratchet explain {name}` to see what counts and how to fix a finding."},
    }


def _sarif_result(finding: Finding, identity: str) -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    location = {"artifactLocation": {"uri": quote(os.fsencode(finding.path))}, "region": region}
    return {
        "ruleId": finding.rule,
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": _sentence(finding).translate(_SARIF_MARKUP)},
        "locations": [{"physicalLocation": location}],
        # Not `primaryLocationLineHash`: GitHub's upload computes that one, and warns about any other value.
        "partialFingerprints": {"ratchet/v1": identity},
        "properties": {"code": finding.code},
    }


def as_gitlab(verdict: Verdict) -> str:
    return dump(
        [
            {
                "description": _sentence(finding),
                "check_name": finding.rule,
                "fingerprint": identity,
                "severity": _GITLAB_SEVERITIES[finding.severity],
                "location": {"path": finding.path, "lines": {"begin": finding.line}},
            }
            for finding, identity in _identified(verdict.findings)
        ]
    )


def _sentence(finding: Finding) -> str:
    message = finding.message + reason_suffix(finding)
    return f"{message}; {finding.help}" if finding.help else message


def _identified(findings: list[Finding]) -> Iterator[tuple[Finding, str]]:
    """An id that survives a shift of lines, and that differs between twins, which would collapse into one."""
    seen: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        traits = (finding.rule, finding.code, finding.path, finding.key, finding.fingerprint)
        seen[traits] += 1
        yield finding, sha256(json.dumps([traits, seen[traits]]).encode()).hexdigest()
