"""The comparison of one rule: two sets of sites and two baselines in, rulings and the pruned baseline out."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from math import ceil
from typing import NamedTuple

from ratchets.findings import ACCEPTED, GROWTH, INHERITED, RAISED, STALE
from ratchets.law import ledger
from ratchets.law.accounts import Account, Accounts, Side, Terms
from ratchets.law.layout import follow_layout
from ratchets.law.ledger import Baseline, Record
from ratchets.law.moves import follow_moves, follow_narrowing
from ratchets.sites import SCOPE, Cell, Site

_ROUNDING = 1e-9


class Case(NamedTuple):
    terms: Terms
    base: Side
    head: Side
    renames: Mapping[str, str]
    recorded: Baseline
    """The base's baseline."""
    written: Baseline
    """The head's."""
    keeps_baseline: bool
    admits_reasons: bool
    vouched: Mapping[Cell, float]
    """Entries that stand in for a measurement of the base."""
    examined: Callable[[Cell], bool]
    """Whether the head's count is known, so that a cell without sites holds none."""
    retired: Collection[Cell] = ()
    """Entries that the branch's change of settings made untrue, if they are."""
    adopted: bool = False
    """The base lacks the rule, and `vouched` is its first baseline."""
    certain: bool = True
    """False where the head's counts are only lower bounds, so that no entry is known to be too high."""


class Ruling(NamedTuple):
    code: str
    account: Account
    current: float
    allowed: float
    site: Site | None = None
    reason: str = ""

    @property
    def is_slack(self) -> bool:
        return self.current < self.allowed


class Hearing:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.accounts = accounts = Accounts(case.terms, case.base.tally, case.head.tally, case.renames)
        self.records = ledger.new_records(case.recorded, case.written, case.renames) if case.admits_reasons else {}
        for cell in (*case.written.entries, *case.recorded.entries, *self.records):
            if cell not in accounts and case.examined(cell):
                accounts[cell] = Account(cell, case.terms)
        for account in accounts.values() if case.adopted and case.terms.sign > 0 else ():
            # The baseline is the start. The base adds only sites that still stand, such as those that main brought.
            if case.terms.bucket:
                account.allowed = min(account.allowed, account.current)
            elif all(site.weight == 1 for site in account.old):
                account.allowed -= len(account.gone)
        for cell, count in case.vouched.items():
            if case.examined(cell):
                heir = accounts.heir(cell)
                heir.allowed = accounts[cell].before = max(heir.allowed, count) if heir.old else count
        self._totals: dict[str, tuple[float, float]] = {}
        self._within_budget: set[str] = set()
        if not case.terms.bucket:
            follow_narrowing(accounts, case.base.covers, case.head.covers)
            follow_moves(accounts)
            follow_layout(accounts, case.base, case.head)
        self._unaided = {cell: accounts[cell].limit for cell in self.records if cell in accounts}
        for cell in self._unaided:
            account = accounts[cell]
            account.allowed = max(account.allowed, min(self.records[cell].up_to, account.current))
        if case.terms.bucket:
            self._share_budgets()

    def _share_budgets(self) -> None:
        """Distinct names are compared as one total per bucket."""
        groups: dict[str, list[Account]] = defaultdict(list)
        for cell, account in self.accounts.items():
            groups[self.accounts.group(cell)].append(account)
        for group, members in groups.items():
            budget = self.case.terms.cap((SCOPE, group)) or 0
            total, inherited = sum(a.current for a in members), sum(map(self.unaided, members))
            allowed = max(budget, inherited) + sum(a.allowed for a in members) - inherited
            self._totals[group] = total, allowed
            if total <= budget:
                self._within_budget.add(group)
            for account in members if total <= allowed else ():
                account.moved = account.is_short
                account.allowed = max(account.allowed, account.current)

    def _exceeds(self, count: float, allowed: float) -> bool:
        return count > allowed and count > allowed + self.case.terms.tolerance(abs(allowed)) + _ROUNDING

    def grows(self, account: Account) -> bool:
        return self._exceeds(account.current, account.limit)

    @cached_property
    def targets(self) -> dict[Cell, float]:
        """The entries that `prune` writes for the examined cells. Growth is never among them."""
        wanted = {cell: a.debt(min(a.current, a.limit)) for cell, a in self.accounts.items()}
        if not self.case.certain:
            wanted = {cell: max(count, self.case.written.entries.get(cell, 0)) for cell, count in wanted.items()}
        return ledger.permitted(
            self.accounts, wanted, self.case.recorded, self.case.written, self.records, self._unaided
        )

    def pruned(self) -> Baseline:
        """The head's baseline, mended. A record goes when its debt is paid."""
        written = self.case.written
        renames, entries = self.case.renames, dict(written.entries)
        if self.case.keeps_baseline:
            for place, key in [cell for cell in entries if cell[0] in renames and not self.case.examined(cell)]:
                entries[renames[place], key] = entries.pop((place, key))  # A renamed file that cannot be measured.
            entries |= self.targets
        # Without an old record, a new one with its words would look like an edit of it. And a new one whose file is
        # gone may be about the growth that has just appeared elsewhere.
        needed = {record.words for record in self.records.values() if self._is_in_use(record)}
        growing = {cell[1] for cell, account in self.accounts.items() if self.grows(account)}
        needed |= {record.words for record in self.records.values() if record.cell[1] in growing}
        records = [r for r in ledger.carried(written.records, renames) if r.words in needed or self._is_in_use(r)]
        return Baseline({cell: count for cell, count in entries.items() if count}, records)

    def _is_in_use(self, record: Record) -> bool:
        account = self.accounts.get(record.cell)
        if account is None or not self.case.certain:
            return not (self.case.certain and self.case.examined(record.cell))
        return bool(account.debt(account.current)) or account.current > self.unaided(account)

    def unaided(self, account: Account) -> float:
        """A cell's limit without any new record."""
        return self._unaided.get(account.cell, account.limit)

    def growth(self) -> Iterator[Ruling]:
        for cell, account in self.accounts.items():
            if self.grows(account):
                current, allowed = self._totals.get(self.accounts.group(cell), (account.current, account.limit))
                sites = account.blamed() or account.new or account.old
                if any(site.weight != 1 for site in sites):
                    sites = [max(sites, key=lambda site: site.weight)]  # A sum of amounts grows as one.
                elif cell in self.case.vouched and account.sign > 0:
                    # A baseline says how many sites are old, and not which, so the last ones are named.
                    sites = sites[-max(ceil(account.current - account.limit), 1) :]
                yield from (Ruling(GROWTH, account, current, allowed, site) for site in sites)
                if not sites:
                    yield Ruling(GROWTH, account, current, allowed)

    def rulings(self) -> Iterator[Ruling]:
        yield from self.growth()
        raised = self._raised() if self.case.keeps_baseline else {}
        for cell, account in self.accounts.items():
            entry = self.case.written.entries.get(cell, 0)
            if cell in raised:
                yield Ruling(RAISED, account, entry, raised[cell])
            if self.grows(account):
                continue
            record = self.records.get(cell)
            is_accepted = record is not None and self._is_in_use(record)
            if record and is_accepted:
                yield Ruling(ACCEPTED, account, account.current, record.up_to, reason=record.reason)
            if self.case.keeps_baseline:
                if cell not in raised and (code := self._untrue(account, entry)):
                    yield Ruling(code, account, account.current, entry)
            elif not is_accepted and self._is_unrecorded_excess(account):
                yield Ruling(INHERITED, account, account.current, account.cap or 0)

    def _is_unrecorded_excess(self, account: Account) -> bool:
        if account.sign < 0 or self.accounts.group(account.cell) in self._within_budget:
            return False
        return account.debt(account.current) > self._accepted.get(account.cell, 0)

    @cached_property
    def _accepted(self) -> dict[Cell, float]:
        records = ledger.carried(self.case.written.records, self.case.renames)
        return {record.cell: record.up_to for record in sorted(records, key=lambda record: record.up_to)}

    def _raised(self) -> dict[Cell, float]:
        """The entries that stand higher than `prune` or a new record could have put them, and how high that is."""
        recorded, written = self.case.recorded, self.case.written
        wanted = {}
        for cell, account in self.accounts.items():
            old, entry = recorded.entries.get(cell, 0), written.entries.get(cell, 0)
            if entry < old:
                wanted[cell] = max(entry, min(account.debt(min(account.current, account.limit)), old))
            elif entry > old or cell in self.records:
                wanted[cell] = min(entry, max(account.debt(account.limit), old)) if self.grows(account) else entry
        highest = ledger.permitted(self.accounts, wanted, recorded, written, self.records, self._unaided)
        return {cell: count for cell, count in highest.items() if written.entries.get(cell, 0) > count + _ROUNDING}

    def _untrue(self, account: Account, entry: float) -> str | None:
        """`STALE` if the branch made the entry untrue and `prune` mends it, `INHERITED` if it is untrue otherwise."""
        cell, debt = account.cell, account.debt(account.current)
        if debt == entry or (debt < entry and not self.case.certain):
            return None
        old = self.case.recorded.entries.get(cell, 0)
        slack_at_base = 0 if cell in self.case.retired else old - account.debt(account.before)
        if entry - debt > self.case.terms.tolerance(abs(entry)) + _ROUNDING:
            return STALE if entry - debt > max(slack_at_base, 0) else INHERITED
        if not self._exceeds(debt, entry) or self.accounts.group(cell) in self._within_budget:
            return None
        return STALE if debt - entry > max(-slack_at_base, 0) and self.targets[cell] > entry else INHERITED
