"""Law 3 for sites: allowance follows a site to another file, and from a wide suppression to a narrower one."""

from collections import Counter, defaultdict, deque

from ratchets.law.accounts import Account, Accounts
from ratchets.sites import Site


def follow_narrowing(accounts: Accounts, before: list[Site], after: list[Site]) -> None:
    """A fresh site may stand on the code of a cover that is gone, one of each key for each cover."""
    gone = Counter((accounts.renames.get(s.path, s.path), s.key, s.fingerprint) for s in before)
    gone -= Counter((s.path, s.key, s.fingerprint) for s in after)
    not_moved = Counter((s.key, s.fingerprint) for s in before) - Counter((s.key, s.fingerprint) for s in after)
    covers: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (path, key, fingerprint), count in gone.items():
        if not fingerprint or not_moved[key, fingerprint]:
            covers[path, fingerprint][key] = count
    for (path, key), account in accounts.items() if covers else ():
        used: Counter[str] = Counter()
        unexplained = []
        for site in account.fresh:
            wide = covers.get((path, site.fingerprint), Counter())
            if used[site.fingerprint] < sum(count for start, count in wide.items() if _is_within(key, start)):
                used[site.fingerprint] += 1
            else:
                unexplained.append(site)
        account.fresh[:] = unexplained
        account.allowed += used.total()
        account.granted += used.total()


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
