"""Settings of other tools that a branch made laxer."""

from collections.abc import Iterable

from ratchets.compare.counting.sites import OnlyAsChange
from ratchets.kinds.base import SOURCE, Change, Differences, Example, Kind
from ratchets.languages.source import Source
from ratchets.sites import Site


class ToolSettings(Kind):
    summary = "Settings of a linter, type checker, test runner or coverage tool that are laxer than at the base."
    explanation = """
        A laxer setting silences more than any comment does. For each source file, what a tool demands of it at the
        head is compared with what the tool demanded at the base, so order, spelling and the file that holds a setting
        make no difference. A tool's first configuration is free, and an entry follows its renamed file. A change
        whose effect cannot be told is a notice. No tool and no configuration is ever run.
    """
    noun = "laxer setting"
    fix = "restore the setting, and mend what the tool finds"
    defaults = {"baseline": False}
    # Source files are not read, but renames are found only among the files of some rule.
    endings = (*SOURCE, ".toml", ".json", ".jsonc", ".ini", ".cfg", "rc", ".flake8", ".txt", "ignore", ".yaml", ".yml")
    reads_content = False
    exemptible = False
    compares = True
    examples = (
        Example(
            "",
            base={".coveragerc": "[report]\nfail_under = 90\n"},
            passes={".coveragerc": "[report]\nfail_under = 95\n"},
            fails={".coveragerc": "[report]\nfail_under = 70\n"},
        ),
    )

    def counting(self) -> OnlyAsChange:
        return OnlyAsChange()

    def scan(self, source: Source) -> Iterable[Site]:
        """One snapshot alone holds no site."""
        return ()

    def compare(self, change: Change) -> Differences:
        from ratchets.tool_settings.notices import one_for_each_cause

        if not change.head.links and not change.base.links:
            sites, doubts = _differences(change)
            return Differences(sites, one_for_each_cause(doubts))
        from ratchets.tool_settings.links import LinkedChange

        linked = LinkedChange(change)
        sites, doubts = _differences(linked)
        doubts = [*linked.at_real_paths(doubts), *linked.dead_ends()]
        return Differences(linked.at_real_paths(sites), one_for_each_cause(doubts))


def _differences(change: Change) -> Differences:
    from ratchets.tool_settings.catalog import concerned

    concerns = concerned(change)
    if not concerns:
        return Differences([], [])
    from ratchets.tool_settings.guard import loosenings

    findings = loosenings(change, concerns)
    return Differences(findings.sites, findings.doubts)
