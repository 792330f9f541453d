"""SARIF 2.1.0."""

import re
from typing import Any

from ratchets.errors import Unmeasurable
from ratchets.reports import common
from ratchets.reports.report import Place, Report

TOOL = "SARIF"
_NOT_PROBLEMS = ("pass", "notApplicable", "informational")
_NOTIFICATIONS = ("toolConfigurationNotifications", "toolExecutionNotifications")
_PLACEHOLDER = re.compile(r"\{(\d{1,3})\}")


def read_json(value: Any, report: Report) -> bool:
    if not isinstance(value, dict) or "runs" not in value:
        return False
    if not value["runs"]:
        raise Unmeasurable("it holds no run; run the tool again")
    report.tools.add(TOOL)
    for run in value["runs"]:
        for invocation in run.get("invocations") or ():
            _read_invocation(run, invocation, report)
        if not isinstance(run.get("results"), list):
            report.stop("", "its run has no list of results")
            continue
        for result in run["results"]:
            _read_result(run, result, report)
    return True


def _read_invocation(run: Any, invocation: Any, report: Report) -> None:
    """By the standard, a notification of the level `error` means that the results are incomplete."""
    for field in _NOTIFICATIONS:
        for notification in invocation.get(field) or ():
            if notification.get("level") == "error":
                path, words = _place(run, notification).path, _words(notification)
                report.stop(path, f"{path}: {words}" if path else words)
    if invocation.get("executionSuccessful") is False:
        report.stop("", "its run says that it failed")


def _read_result(run: Any, result: Any, report: Report) -> None:
    if result.get("kind") in _NOT_PROBLEMS or result.get("baselineState") == "absent":
        return
    place, rule, words = _place(run, result), _rule_id(run, result), _words(result)
    if common.means_unchecked(rule, words):
        report.stop(place.path, f"{place.path}:{place.line}: {words}")
        return
    suppressions = result.get("suppressions") or ()
    is_suppressed = any(suppression.get("status", "accepted") == "accepted" for suppression in suppressions)
    report.add(TOOL, place, rule, words, "suppressed for the tool" if is_suppressed else None)


def _words(result: Any) -> str:
    message = result.get("message", {})
    arguments = {str(index): str(argument) for index, argument in enumerate(message.get("arguments") or ())}
    text = message.get("text") or " ".join([message.get("id", ""), *arguments.values()])
    return _PLACEHOLDER.sub(lambda placeholder: arguments.get(placeholder[1], placeholder[0]), text)


def _rule_id(run: Any, result: Any) -> str | None:
    reference = result.get("rule", {})
    if named := result.get("ruleId") or reference.get("id"):
        return str(named)
    index = result.get("ruleIndex", reference.get("index", -1))
    return str(run["tool"]["driver"]["rules"][index]["id"]) if index >= 0 else None


def _place(run: Any, result: Any) -> Place:
    locations = result.get("locations") or [{}]
    physical = locations[0].get("physicalLocation", {})
    region = physical.get("region", {})
    line = int(region.get("startLine", 0))
    return Place(
        _uri(run, physical.get("artifactLocation", {})),
        line,
        int(region.get("startColumn", 0)),
        int(region.get("endLine", line)),
        int(region.get("endColumn", 0)),
    )


def _uri(run: Any, location: Any) -> str:
    if "uri" not in location and location.get("index", -1) >= 0:
        location = run["artifacts"][location["index"]]["location"]
    uri: str = location.get("uri", "")
    bases = dict(run.get("originalUriBaseIds") or {})
    while uri and "://" not in uri and location.get("uriBaseId") in bases:
        location = bases.pop(location["uriBaseId"])
        uri = location.get("uri", "") + uri
    return uri
