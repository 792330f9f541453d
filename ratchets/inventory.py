"""Every site of a snapshot, with no base: what `init`, `status` and `report` start from."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ratchets.git.snapshots import Snapshot
from ratchets.judge.evidence import flat, tally, terms
from ratchets.law.accounts import Accounts
from ratchets.measure.artifacts import Artifacts
from ratchets.measure.scanner import Scanner
from ratchets.rules import Rule
from ratchets.sites import Cell, Measured, number


class Scope(NamedTuple):
    snapshot: Snapshot
    rule: Rule
    paths: list[str]


class Stock:
    """One rule's part."""

    def __init__(self, scope: Scope, measured: Measured) -> None:
        self.snapshot, self.rule, self.paths = scope
        self.measured = measured

    @cached_property
    def accounts(self) -> Accounts:
        return Accounts(terms(self.rule), {}, tally(self.rule, flat(self.measured)), {})

    @cached_property
    def entries(self) -> dict[Cell, float]:
        """The baseline that is true of it."""
        return {cell: debt for cell, account in self.accounts.items() if (debt := account.debt(account.current))}

    @property
    def debt(self) -> float:
        return debt_of(self.accounts)


def debt_of(accounts: Accounts) -> float:
    """The sites or names; under a cap, what is above it; under a floor, what it holds."""
    return number(accounts.terms.sign * sum(account.excess(account.current) for account in accounts.values()))


def scope_of(snapshot: Snapshot, rule: Rule) -> Scope:
    if rule.artifacts:
        artifacts = Artifacts(snapshot, rule)
        return Scope(artifacts, rule, artifacts.found)
    return Scope(snapshot, rule, rule.scope(snapshot))


def take(scanner: Scanner, scopes: Sequence[Scope]) -> list[Stock]:
    scanner.expect(scope.rule for scope in scopes if scope.rule.kind.follows)
    scanner.prefetch(scopes)
    return [Stock(scope, scanner.measure(*scope)) for scope in scopes]


def measure_word(rule: Rule, count: float = 0) -> str:
    """What `Stock.debt` counts."""
    if rule.is_bounded:
        return "outside its bounds"
    if rule.kind.unit:
        return f"{rule.kind.unit} above the cap" if rule.settings.get("max") else rule.kind.unit
    return ("name" if rule.kind.distinct else "site") + "s" * (count != 1)
