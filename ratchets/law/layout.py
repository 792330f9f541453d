"""Law 3 for amounts: neither a formatter nor a split makes a file grow."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

from ratchets.law.accounts import Account, Accounts, Pieces, Side

_PROBE, _CANDIDATES = 12, 8


def follow_layout(accounts: Accounts, base: Side, head: Side) -> None:
    origins = {new: old for old, new in accounts.renames.items()}

    def versions(account: Account) -> tuple[Pieces, Pieces]:
        path = account.cell[0]
        origin = origins.get(path, "" if path in accounts.renames else path)
        return base.pieces(origin) or [], head.pieces(path) or []

    arrivals: list[tuple[Account, Counter[str]]] = []
    for account in sorted((a for a in accounts.values() if a.is_short and a.cell[0]), key=lambda a: a.cell):
        before, after = versions(account)
        if accounts.terms.reflows and before:
            gain, had = max(rewrapped(before, after), 0), sum(weight for _, weight in before)
            account.granted += gain + (0 if account.old else account.excess(had))  # No site: it was far below its cap.
            account.allowed = max(account.allowed, had) + gain
        if account.is_short and after:
            arrivals.append((account, _amounts(after) - _amounts(before)))
    if arrivals:
        departures: dict[str, dict[Account, int]] = defaultdict(dict)
        for source in filter(_shed, accounts.values()):
            before, after = versions(source)
            for text, amount in (_amounts(before) - _amounts(after)).items():
                departures[text][source] = amount
        for account, arrived in arrivals:
            _take_excess(account, arrived, departures)


def _amounts(pieces: Pieces) -> Counter[str]:
    amounts: Counter[str] = Counter()
    for text, weight in pieces:
        if text:
            amounts[text] += weight
    return amounts


def _shed(account: Account) -> float:
    return max(account.excess(account.allowed) - account.excess(account.current), 0)


def _take_excess(part: Account, arrived: Counter[str], departures: dict[str, dict[Account, int]]) -> None:
    """A file is a part split off if at least half of what arrived in it left files that shed excess."""
    shares: Counter[Account] = Counter()
    for text, amount in arrived.items():
        sources = departures.get(text, {})
        while sources and amount:
            source, offered = sources.popitem()
            taken = min(amount, offered)
            shares[source] += taken
            amount -= taken
            if offered > taken:
                sources[source] = offered - taken
    if 2 * shares.total() >= arrived.total():
        for source, share in shares.most_common():
            taken_excess = min(_shed(source), 2 * share, max(part.current - part.limit, 0))
            source.allowed -= taken_excess
            part.allowed = part.limit + taken_excess
            part.moved = True


def rewrapped(before: Pieces, after: Pieces) -> int:
    """The lines gained by runs of old lines that stand in the new file with other line breaks and nothing else."""
    old, new = map(_Lines, _between_common_ends(before, after))
    candidates: dict[str, list[int]] = defaultdict(list)
    for index in range(len(new.texts)):
        candidates[new.probe(index)].append(index)
    gain = index = expected = 0
    while index < len(old.texts):
        for start in _nearest(candidates.get(old.probe(index), []), expected):
            if ends := _common_run(old, index, new, start):
                gain += sum(new.weights[start : ends[1]]) - sum(old.weights[index : ends[0]])
                new.taken.update(range(start, ends[1]))
                index, expected = ends
                break
        else:
            index += 1
    return gain


def _between_common_ends(before: Pieces, after: Pieces) -> tuple[Pieces, Pieces]:
    """Most edits leave most lines alone. One common line stays at each end, for a line of layout to count with."""

    def common(old: Pieces, new: Pieces) -> int:
        pairs = enumerate(zip(old, new, strict=False))
        return max(next((index for index, (a, b) in pairs if a != b), min(len(old), len(new))) - 1, 0)

    start = common(before, after)
    end = common(before[start:][::-1], after[start:][::-1])
    return before[start : len(before) - end], after[start : len(after) - end]


class _Lines:
    def __init__(self, pieces: Pieces) -> None:
        """A line of nothing but layout, such as a closing bracket, counts with the line before it."""
        self.texts: list[str] = []
        self.weights: list[int] = []
        for text, weight in pieces:
            if text or not self.texts:
                self.texts.append(text)
                self.weights.append(0)
            self.weights[-1] += weight
        self.joined = "".join(self.texts)
        self.offsets = [0, *accumulate(map(len, self.texts))]
        self.taken: set[int] = set()

    def probe(self, index: int) -> str:
        return self.joined[self.offsets[index] : self.offsets[index] + _PROBE]


def _nearest(indexes: list[int], expected: int) -> Iterator[int]:
    yield expected
    at = bisect_left(indexes, expected)
    yield from indexes[at : at + _CANDIDATES]
    yield from reversed(indexes[max(at - _CANDIDATES, 0) : at])


def _common_run(old: _Lines, first: int, new: _Lines, start: int) -> tuple[int, int] | None:
    """The ends of the shortest runs, from these two lines on, that have the same text."""
    last, end = first + 1, start + 1
    while last <= len(old.texts) and end <= len(new.texts) and end - 1 not in new.taken:
        old_length, new_length = old.offsets[last] - old.offsets[first], new.offsets[end] - new.offsets[start]
        shared = min(old_length, new_length)
        checked = max(old.offsets[last - 1] - old.offsets[first], new.offsets[end - 1] - new.offsets[start])
        if not new.joined.startswith(
            old.joined[old.offsets[first] + checked : old.offsets[first] + shared], new.offsets[start] + checked
        ):
            break
        if old_length == new_length:
            return last, end
        last, end = (last + 1, end) if old_length < new_length else (last, end + 1)
    return None
