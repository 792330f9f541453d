"""Findings for programs: JSON, SARIF and GitLab's Code Quality report."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from ratchets import __version__
from ratchets.findings import ERROR, NOTICE, WARNING, Finding, Verdict

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_SARIF_LEVELS = {ERROR: "error", WARNING: "warning", NOTICE: "note"}
_SARIF_RESULTS, _SARIF_DESCRIPTION = 25_000, 1024
_SARIF_MARKUP = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
"""Square brackets would make a link, and braces a placeholder."""
_GITLAB_SEVERITIES = {ERROR: "major", WARNING: "minor", NOTICE: "info"}


def dump(document: Any) -> str:
    """ASCII, and with nothing that a CI runner would obey if the document were printed to its log."""
    return json.dumps(document, allow_nan=False).replace("##", "#\\u0023") + "\n"


def as_json(verdict: Verdict) -> str:
    findings = [{k: v for k, v in finding._asdict().items() if k != "excerpt"} for finding in verdict.findings]
    rules = {b.rule: {"base": b.base, "head": b.head, "added": b.added, "paid": b.paid} for b in verdict.balances}
    about = {"compared": verdict.compared, "notes": list(verdict.notes)}
    return dump({"version": 1, "base": verdict.base, **about, "rules": rules, "findings": findings})


def as_sarif(verdict: Verdict) -> str:
    from urllib.parse import quote

    summaries = {finding.rule: "A change to the configuration." for finding in verdict.findings}
    summaries |= {balance.rule: balance.summary or balance.rule for balance in verdict.balances}
    rules = [
        {
            "id": name,
            "shortDescription": {"text": summary[:_SARIF_DESCRIPTION]},
            "fullDescription": {"text": f"{summary} Their number may shrink and may not grow."[:_SARIF_DESCRIPTION]},
            "help": {"text": f"Run `ratchet explain {name}` to see what counts and how to fix a finding."},
        }
        for name, summary in summaries.items()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": _SARIF_LEVELS[finding.severity],
            "message": {"text": _sentence(finding).translate(_SARIF_MARKUP)},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(os.fsencode(finding.path))},
                        "region": {
                            "startLine": finding.line,
                            "startColumn": finding.column,
                            "endLine": finding.end_line,
                            "endColumn": finding.end_column,
                        },
                    }
                }
            ],
            "partialFingerprints": {"primaryLocationLineHash": f"{identity[:16]}:1"},
            "properties": {"code": finding.code},
        }
        for finding, identity in _identified(verdict.findings[:_SARIF_RESULTS])
    ]
    run = {
        "tool": {"driver": {"name": "ratchet", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": verdict.exit_code != 2}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return dump({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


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
    return f"{finding.message}; {finding.help}" if finding.help else finding.message


def _identified(findings: list[Finding]) -> Iterator[tuple[Finding, str]]:
    """An id that survives a shift of lines, and that differs between twins, which would collapse into one."""
    seen: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        seen[same := (finding.rule, finding.code, finding.path, finding.key, finding.fingerprint)] += 1
        yield finding, sha256(json.dumps([same, seen[same]]).encode()).hexdigest()
