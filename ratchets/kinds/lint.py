"""What another linter reports."""

import json
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any

from ratchets.errors import Unmeasurable
from ratchets.kinds.base import Example, Kind, strings
from ratchets.languages.source import Source
from ratchets.matching.documents import read_json
from ratchets.sites import Site

_AGAIN = "run the tool that writes it again"
_NOT_PROBLEMS = ("pass", "notApplicable", "informational")


def _sample(*lines: int) -> dict[str, str]:
    places = [{"artifactLocation": {"uri": "a.py"}, "region": {"startLine": line}} for line in lines]
    results = [{"ruleId": "T201", "locations": [{"physicalLocation": place}]} for place in places]
    source = "".join(f"print({line})\n" for line in lines)
    return {"a.py": source, "lint.sarif": json.dumps({"version": "2.1.0", "runs": [{"results": results}]}) + "\n"}


class Lint(Kind):
    summary = "Results in a SARIF report, by rule id."
    explanation = """
        Adopts any rule of ruff, ESLint, semgrep or another tool on old code: run the tool so that it writes SARIF,
        then `ratchet check --artifacts`. Each result counts in the file that it is about, to which `include` and
        `exclude` apply. A result that the tool marks as suppressed is exempt. A report that is empty or malformed, or
        whose run says that it failed, is never taken for a clean one.
    """
    fix = "fix what the tool reports"
    options = {"only": strings("Count only these rule ids. `*` matches any text.", minItems=1)}
    required = ("artifacts",)
    endings = ("",)
    reports = True
    examples = (Example('artifacts = ["lint.sarif"]', base=_sample(1), passes=_sample(1), fails=_sample(1, 2)),)

    def scan(self, source: Source) -> Iterable[Site]:
        log = read_json(source.text)
        try:
            if not log["runs"]:
                raise Unmeasurable(f"it holds no run; {_AGAIN}")
            return [site for run in log["runs"] for site in self._results(run, source.path)]
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise Unmeasurable(f"it is not SARIF 2.1.0 ({error!r}); {_AGAIN}") from error

    def _results(self, run: Any, report: str) -> Iterator[Site]:
        if any(call.get("executionSuccessful") is False for call in run.get("invocations") or ()):
            raise Unmeasurable(f"its run says that it failed; mend the cause and {_AGAIN}")
        if not isinstance(run.get("results"), list):
            raise Unmeasurable(f"its run has no list of results, so the tool did not finish; {_AGAIN}")
        only = self.settings.get("only", ["*"])
        for result in run["results"]:
            rule = _rule_id(run, result)
            is_problem = result.get("kind") not in _NOT_PROBLEMS and result.get("baselineState") != "absent"
            if is_problem and any(fnmatchcase(rule, glob) for glob in only):
                place = (result.get("locations") or [{}])[0].get("physicalLocation", {})
                region = place.get("region", {})
                line, column = max(int(region.get("startLine", 1)), 1), max(int(region.get("startColumn", 1)), 1)
                end = max((int(region.get("endLine", line)), int(region.get("endColumn", column + 1))), (line, column))
                words = " ".join(result.get("message", {}).get("text", "").split())[:300]
                silenced = any(s.get("status", "accepted") == "accepted" for s in result.get("suppressions") or ())
                yield Site(
                    _uri(run, place.get("artifactLocation", {})) or report,
                    rule,
                    line,
                    column,
                    *end,
                    detail=f"{rule}: {words}" if words else rule,
                    exemption="suppressed for the tool" if silenced else None,
                )


def _rule_id(run: Any, result: Any) -> str:
    reference = result.get("rule", {})
    index = result.get("ruleIndex", reference.get("index", -1))
    named = result.get("ruleId") or reference.get("id")
    return str(named or (run["tool"]["driver"]["rules"][index]["id"] if index >= 0 else "unnamed"))


def _uri(run: Any, location: Any) -> str:
    if "uri" not in location and location.get("index", -1) >= 0:
        location = run["artifacts"][location["index"]]["location"]
    uri: str = location.get("uri", "") + ""
    bases = dict(run.get("originalUriBaseIds") or {})
    while uri and "://" not in uri and (location := bases.pop(location.get("uriBaseId"), None)):
        uri = location.get("uri", "") + uri
    return uri
