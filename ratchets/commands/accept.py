"""`ratchet accept`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable

from ratchets.baselines import Stored
from ratchets.commands import selection_of
from ratchets.commands.prune import settle
from ratchets.errors import RatchetError
from ratchets.findings import GROWTH, INHERITED, RAISED, UNMEASURED
from ratchets.judge import verdict
from ratchets.judge.evidence import Evidence
from ratchets.law import ledger
from ratchets.law.accounts import Account
from ratchets.law.ledger import Record
from ratchets.renderers import terminal, text
from ratchets.rules import SHRINK
from ratchets.sites import number
from ratchets.workspace import Workspace

_Claim = tuple[Evidence, Account]


def run(workspace: Workspace, args: Namespace) -> int:
    reason = " ".join(args.reason.split())
    if not reason:
        raise RatchetError("--reason is empty; say why this debt is needed, for whoever reviews the baseline")
    if workspace.config.path is None:
        raise RatchetError("there is no configuration, and so no baseline for the reason; run `ratchet init` first")
    selection = selection_of(args)
    base = workspace.find_base(selection)
    stored = verdict.chosen(workspace, selection, base)
    trials = verdict.hold(workspace, selection, base, stored, whole=True)
    result = verdict.judge(workspace, selection, base, trials, strict=True)
    if result.exit_code == 2:
        terminal.show(text.full(result._replace(findings=[f for f in result.findings if f.code == UNMEASURED])))
        return 2
    is_named = verdict.path_filter(workspace, selection.paths or [workspace.repo.root], trials[0])
    claims = _claims(trials[0].evidence, is_named, every_kind=bool(selection.paths))
    amended, lines, refused = dict(stored), [], False
    for evidence in dict.fromkeys(evidence for evidence, _ in claims):
        rule, accounts = evidence.rule, [account for owner, account in claims if owner is evidence]
        if rule.mode != SHRINK:
            refused = True
            lines.append(f"Not accepted: the mode of {rule.name} is {rule.mode}, so no reason admits its debt.")
            continue
        amended[rule] = _with_records(evidence, stored[rule], accounts, reason)
        lines += [
            f"Accepted {rule.name} {' '.join(filter(None, a.cell))}: {number(rule.sign * a.current)}" for a in accounts
        ]
    terminal.say(*(lines or ["There is nothing to accept."]))
    if not claims:
        return 0
    changed = {rule: baseline for rule, baseline in stored.items() if amended[rule] is not baseline}
    trials = verdict.hold(workspace, selection, base, amended, whole=True)
    return max(settle(workspace, selection, base, trials, changed, dry=False), refused)


def _claims(found: list[Evidence], is_named: Callable[[str], bool], every_kind: bool) -> list[_Claim]:
    """One reason should not sweep up other people's debt: inherited excess is taken by name, or for want of growth."""
    growth: list[_Claim] = []
    unrecorded: list[_Claim] = []
    over_cap: list[_Claim] = []
    for evidence in found:
        hearing, seen, taken = evidence.hearing, set(), Counter[str]()
        for ruling in hearing.rulings():
            account = ruling.account
            named = is_named(account.cell[0]) or any(is_named(site.path) for site in account.new)
            # Excess that was recorded by hand still lacks its reason.
            by_hand = ruling.code == RAISED and account.debt(account.current) > ruling.allowed
            is_debt = ruling.code == GROWTH or by_hand or (ruling.code == INHERITED and not ruling.is_slack)
            if named and is_debt and account not in seen:
                seen.add(account)
                if ruling.code == GROWTH and evidence.rule.kind.distinct:
                    # Names that replace others, or that fit the budget, need no record.
                    taken[group := hearing.accounts.group(account.cell)] += 1
                    if taken[group] > ruling.current - ruling.allowed:
                        continue
                tier = growth if ruling.code == GROWTH else unrecorded if evidence.rule.keeps_baseline else over_cap
                tier.append((evidence, account))
    return growth + unrecorded + over_cap if every_kind else growth or unrecorded or over_cap


def _with_records(evidence: Evidence, stored: Stored, accounts: list[Account], reason: str) -> Stored:
    """A record of the base that was pruned comes back first, or one with its reason would look like an edit of it."""
    renames, words = evidence.comparison.renames, {(account.cell[1], reason) for account in accounts}
    records = ledger.carried(stored.baseline.records, renames)
    present = set(records)
    records += [
        r for r in ledger.carried(evidence.charge.recorded.records, renames) if r.words in words and r not in present
    ]
    records += [Record(account.cell, account.current, reason) for account in sorted(accounts, key=lambda a: a.cell)]
    return Stored(stored.baseline._replace(records=records))
