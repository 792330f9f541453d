"""The main job: find the base, hold a trial against it, and give one verdict."""

import os
from collections.abc import Callable, Sequence

from ratchets.baselines import Stored
from ratchets.config import Config
from ratchets.errors import RatchetError
from ratchets.findings import (
    ACCEPTED,
    GROWTH,
    INHERITED,
    LOOSENED,
    RAISED,
    SEVERITIES,
    STALE,
    UNMEASURED,
    Finding,
    Verdict,
    plural,
)
from ratchets.git.base import Base
from ratchets.git.events import on_github
from ratchets.judge.trial import Trial
from ratchets.judge.wording import Tone
from ratchets.rules import Rule
from ratchets.workspace import Selection, Workspace

_WORST_FIRST = (UNMEASURED, LOOSENED, GROWTH, RAISED, STALE, ACCEPTED, INHERITED)


def check(workspace: Workspace, selection: Selection, everything: bool = False, strict: bool = False) -> Verdict:
    base = None if everything else workspace.find_base(selection)
    remarks = []
    if base and base.pushed:
        base = None
        remarks.append("On this push the base is HEAD itself, so the check ran as `--all`.")
    stored = chosen(workspace, selection, base)
    verdict = judge(workspace, selection, base, hold(workspace, selection, base, stored), strict)
    return verdict._replace(notes=[*remarks, *verdict.notes])


def chosen(
    workspace: Workspace, selection: Selection, base: Base | None, for_writing: bool = False
) -> dict[Rule, Stored]:
    """The rules that run, with their baselines. Every broken baseline is reported at once."""
    former = workspace.config_at(workspace.commit(base.commits[0])) if base else None
    rules = workspace.config.choose(selection.rules, [*former.rules] if isinstance(former, Config) else ())
    stored, problems = {}, []
    for rule in filter(selection.runs, rules):
        try:
            stored[rule] = workspace.stored(rule, for_writing)
        except RatchetError as error:
            problems.append(str(error))
    if problems:
        raise RatchetError("\n".join(dict.fromkeys(problems)))
    return stored


def hold(
    workspace: Workspace, selection: Selection, base: Base | None, stored: dict[Rule, Stored], whole: bool = False
) -> list[Trial]:
    """One trial for each commit of the base."""
    commits = [workspace.commit(commit) for commit in base.commits] if base else [None]
    return [Trial(workspace, commit, selection, stored, whole) for commit in commits]


def judge(workspace: Workspace, selection: Selection, base: Base | None, trials: list[Trial], strict: bool) -> Verdict:
    tone = Tone(on_github() and not strict, workspace.config.stale_is_notice)
    findings = trials[0].findings(tone)
    if base and len(trials) > 1:
        findings = _against_all(workspace, selection, base, [findings, *(t.findings(tone) for t in trials[1:])], tone)
    if selection.paths:
        is_named = path_filter(workspace, selection.paths, trials[0])
        baselines = {rule.name: rule.baseline_path for rule in workspace.config.rules.values()}
        findings = [
            f
            for f in findings
            if is_named(f.path)
            or f.path == workspace.config.path
            or (f.code in (STALE, RAISED) and is_named(baselines[f.rule]))
        ]
    findings.sort(key=lambda f: (SEVERITIES.index(f.severity), _WORST_FIRST.index(f.code), f.path, f.line, f.column))
    commit = base.commits[0] if base else None
    return Verdict(
        findings, commit, _compared(workspace, base, trials[0]), trials[0].balances, notes(workspace, selection)
    )


def path_filter(workspace: Workspace, arguments: Sequence[str], trial: Trial) -> Callable[[str], bool]:
    """Whether a path is one of those that the user named, or below one. A mistyped path must not pass."""
    named = {workspace.repo.relative(argument): argument for argument in arguments}
    for path, argument in named.items():
        if not os.path.lexists(workspace.repo.on_disk(path)) and not any(
            known == path or known.startswith(f"{path}/")
            for known in (*trial.comparison.changes, *workspace.head.files)
        ):
            raise RatchetError(f"{argument}: there is no such file or folder; check its spelling")
    folders = tuple(f"{path}/" if path else "" for path in named)
    return lambda path: path in named or path.startswith(folders)


def _against_all(
    workspace: Workspace, selection: Selection, base: Base, found: list[list[Finding]], tone: Tone
) -> list[Finding]:
    """A merge inherits what any parent brought: a finding must hold against each, and growth against their sum."""

    def identity(finding: Finding) -> tuple[object, ...]:
        return finding.rule, finding.code, finding.severity, finding.path, finding.key, finding.line, finding.column

    others = [{identity(finding): finding for finding in findings} for findings in found[1:]]
    common = [finding for finding in found[0] if all(identity(finding) in other for other in others)]
    forks = workspace.repo.ask("merge-base", "--octopus", *filter(None, base.commits))
    if not forks or not any(finding.code == GROWTH for finding in common):
        return common
    (trial,) = hold(workspace, selection, Base(forks[:1], ""), chosen(workspace, selection, base))
    at_fork = {identity(finding): finding.allowed or 0 for finding in trial.findings(tone) if finding.code == GROWTH}

    def is_their_sum(finding: Finding) -> bool:
        key, allowed = identity(finding), finding.allowed or 0
        gains = sum((other[key].allowed or 0) - at_fork[key] for other in others) if key in at_fork else 0
        return min(allowed, allowed + gains) <= (finding.current or 0) <= max(allowed, allowed + gains)

    return [finding for finding in common if finding.code != GROWTH or not is_their_sum(finding)]


def _compared(workspace: Workspace, base: Base | None, trial: Trial) -> str:
    rules = plural(len(trial.evidence), "rule")
    if base is None:
        return f"every {'staged ' * workspace.staged}file against the baselines, {rules}"
    files = plural(len(trial.comparison.changes), "staged file" if workspace.staged else "changed file")
    commits = ", ".join(commit[:7] for commit in base.commits if commit)
    return f"{files} against {base.label}{f' ({commits})' * bool(commits)}, {rules}"


def notes(workspace: Workspace, selection: Selection) -> list[str]:
    config = workspace.config
    if not config.rules:
        return [f"{config.path} enables no rule, so nothing was measured."]
    skipped = [rule.name for rule in config.rules.values() if not selection.rules and not selection.runs(rule)]
    return [f"Skipped without --artifacts: {', '.join(skipped)}."] if skipped else []
