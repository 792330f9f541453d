"""Law 3 for amounts: neither a formatter nor a split makes a file grow."""

from collections import Counter, defaultdict

from ratchets.law import reflow
from ratchets.law.accounts import Account, Accounts, Pieces, Side, beyond

_LIKELY_SOURCES = 4


def follow_layout(accounts: Accounts, base: Side, head: Side) -> None:
    origins = {new: old for old, new in accounts.renames.items()}

    def versions(account: Account) -> tuple[Pieces, Pieces]:
        path = account.cell[0]
        origin = origins.get(path, "" if path in accounts.renames else path)
        return base.pieces(origin) or [], head.pieces(path) or []

    parts: list[tuple[Account, Pieces]] = []
    for account in sorted((a for a in accounts.values() if a.is_short and a.cell[0]), key=lambda a: a.cell):
        before, after = versions(account)
        if accounts.terms.reflows and before:
            gain, had = reflow.gain(before, after), reflow.weight(before)
            account.granted += gain + (0 if account.old else account.excess(had))  # No site: it was far below its cap.
            account.allowed = max(account.allowed, had) + gain
        if account.is_short and after:
            parts.append((account, beyond(after, before)))
    if parts:
        split = _Split({source: beyond(*versions(source)) for source in filter(_shed, accounts.values())})
        for part, arrived in parts:
            split.give(part, arrived, accounts.terms.reflows)


def _amounts(pieces: Pieces) -> Counter[str]:
    amounts: Counter[str] = Counter()
    for text, weight in pieces:
        if text:
            amounts[text] += weight
    return amounts


def _shed(account: Account) -> float:
    return max(account.excess(account.allowed) - account.excess(account.current), 0)


class _Split:
    def __init__(self, left: dict[Account, Pieces]) -> None:
        """`left` has the lines that went from each file that shed excess."""
        self._left = left
        self._largest = sorted(left, key=_shed, reverse=True)[:_LIKELY_SOURCES]
        self._unclaimed: dict[str, dict[Account, int]] = defaultdict(dict)
        for source, pieces in left.items():
            for text, amount in _amounts(pieces).items():
                self._unclaimed[text][source] = amount

    def give(self, part: Account, arrived: Pieces, reflows: bool) -> None:
        """A file is a part split off if at least half of what arrived in it left files that shed excess."""
        unwrapped, gain = self._as_it_left(arrived) if reflows else (arrived, 0)
        amounts = _amounts(unwrapped)
        shares = self._claim(amounts)
        if not shares or 2 * shares.total() < amounts.total():
            return
        part.allowed, part.moved = part.limit + gain, True
        part.granted += gain
        for source, share in shares.most_common():
            taken = min(_shed(source), 2 * share, max(part.current - part.allowed, 0))
            source.allowed -= taken
            part.allowed += taken

    def _as_it_left(self, arrived: Pieces) -> tuple[Pieces, int]:
        """The lines with the breaks that they had in their likely sources, and what a formatter added since."""
        votes = Counter(next(iter(held)) for text, _ in arrived if (held := self._unclaimed.get(text)))
        restored: Pieces = []
        gain = 0
        for source in dict.fromkeys([*(source for source, _ in votes.most_common(_LIKELY_SOURCES)), *self._largest]):
            old, new = reflow.matched(self._left[source], arrived)
            restored, arrived = restored + old, beyond(arrived, new)
            gain += reflow.added_by(old, new)
        return restored + arrived, gain

    def _claim(self, amounts: Counter[str]) -> Counter[Account]:
        """Each line that left is claimed once."""
        shares: Counter[Account] = Counter()
        for text, amount in amounts.items():
            sources = self._unclaimed.get(text, {})
            while sources and amount:
                source, offered = sources.popitem()
                taken = min(amount, offered)
                shares[source] += taken
                amount -= taken
                if offered > taken:
                    sources[source] = offered - taken
        return shares
