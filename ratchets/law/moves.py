"""Law 3 for sites: allowance follows a site to another file, and from a wide suppression to a narrower one."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from ratchets.law.accounts import Account, Accounts
from ratchets.sites import Site


def follow_narrowing(accounts: Accounts, before: list[Site], after: list[Site]) -> None:
    """A fresh site may stand in the place of a cover that is gone: one of each key for each cover."""
    gone = Counter((accounts.renames.get(s.path, s.path), s.key, s.fingerprint) for s in before)
    gone -= Counter((s.path, s.key, s.fingerprint) for s in after)
    not_moved = Counter((s.key, s.fingerprint) for s in before) - Counter((s.key, s.fingerprint) for s in after)
    covers: dict[tuple[str, object], list[Site]] = defaultdict(list)
    for cover in before:
        path, identity = accounts.renames.get(cover.path, cover.path), (cover.key, cover.fingerprint)
        gone[path, *identity] -= 1
        if gone[path, *identity] >= 0 and (not cover.fingerprint or not_moved[identity]):
            for place in _places(cover):
                covers[path, place].append(cover)
    for (path, key), account in accounts.items() if covers else ():
        used: set[Site] = set()
        unexplained, tried = [], dict[object, Iterator[Site]]()
        for site in account.fresh:
            near = (tried.setdefault(place, iter(covers.get((path, place), ()))) for place in _places(site))
            if wide := next((c for found in near for c in found if c not in used and _is_within(key, c.key)), None):
                used.add(wide)
            else:
                unexplained.append(site)
        account.fresh[:] = unexplained
        account.allowed += len(used)
        account.granted += len(used)


def _places(site: Site) -> list[object]:
    """On the same code or, where that was edited too, between the same two lines."""
    return [site.fingerprint, site.context[1:]] if site.fingerprint else [site.fingerprint]


def _is_within(key: str, cover: str) -> bool:
    return key.startswith(cover) if cover.endswith(":") else key == cover


def follow_moves(accounts: Accounts) -> None:
    """Allowance moves only to a cell that needs it, and by preference from one that can spare it."""
    needy = deque(sorted((account for account in accounts.values() if account.is_short), key=lambda a: a.cell))
    if not needy:
        return
    donors: dict[tuple[str, str], list[Account]] = defaultdict(list)
    stretched: dict[tuple[str, str], list[Account]] = defaultdict(list)
    for account in accounts.values():
        for site in account.gone:
            if site.fingerprint:
                donors[site.key, site.fingerprint].append(account)
    while needy:
        account, unexplained = needy.popleft(), []
        for site in account.fresh:
            identity = (site.key, site.fingerprint)
            donor = _donor(donors[identity], stretched[identity]) if account.is_short else None
            if donor is None:
                unexplained.append(site)
                continue
            was_short = donor.is_short
            donor.allowed -= site.weight
            account.allowed += site.weight
            account.moved = True
            if donor.is_short and not was_short:
                needy.append(donor)
        account.fresh[:] = unexplained


def _donor(untried: list[Account], stretched: list[Account]) -> Account | None:
    while untried:
        donor = untried.pop()
        if donor.allowed > donor.current:
            return donor
        stretched.append(donor)
    return stretched.pop() if stretched else None
