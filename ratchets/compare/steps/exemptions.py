"""Law 5: an exemption is not debt paid, so it frees no room for another site."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.cells import Counts
from ratchets.compare.edits import Edits
from ratchets.compare.pairing import Unpaired, beyond, not_edited_in_place
from ratchets.sites import Site


def new_exemptions(counts: Counts) -> list[Site]:
    """The head's exempt sites that the base lacks. One that moved, or was edited under its comment, is old."""
    new = _exempt(counts.head_sites)
    if not new:
        return []
    old = [site._replace(path=counts.edits.new_path(site.path)) for site in _exempt(counts.base_sites)]
    identities: tuple[Callable[[Site], Hashable], ...] = (
        lambda site: (site.key, site.exemption, site.fingerprint, site.path),
        lambda site: (site.key, site.exemption, site.fingerprint),
    )
    for identity in identities:
        old, new = beyond(old, new, identity), beyond(new, old, identity)
    old_by_reason, new_by_reason = _by_reason(old), _by_reason(new)
    unrelated = []
    for reason, sites in new_by_reason.items():
        unrelated += not_edited_in_place(Unpaired(old_by_reason[reason], sites), counts.edits).new
    return unrelated


def _by_reason(sites: list[Site]) -> dict[tuple[str, str | None], list[Site]]:
    grouped = defaultdict(list)
    for site in sites:
        grouped[site.key, site.exemption].append(site)
    return grouped


def _exempt(sites: Sequence[Site]) -> list[Site]:
    return [site for site in sites if site.exemption is not None and not site.covers]


def exemptions(allowance: Allowance) -> list[Credit]:
    """An old site that is now exempt takes its allowance with it."""
    counts = allowance.counts
    exempted = new_exemptions(counts)
    if not exempted:
        return []
    unclaimed = Counter((site.key, site.fingerprint) for site in exempted)
    by_file: dict[tuple[str, str], list[Site]] = defaultdict(list)
    for site in exempted:
        by_file[site.path, site.key].append(site)
    credits = []
    for changed in counts.changed:
        paid = allowance.unspent(changed.cell)
        spent = _now_exempt(paid, by_file.get(changed.cell, []), unclaimed, counts.edits)
        credits += [Credit(changed.cell, -site.weight, Cause.EXEMPTED, spends=site) for site in spent]
    return credits


def _now_exempt(paid: list[Site], nearby: list[Site], unclaimed: Counter[tuple[str, str]], edits: Edits) -> list[Site]:
    """The paid sites that stand anywhere with a new exemption, or were edited into one of those `nearby`."""
    same = [site for site in paid if _claim(unclaimed, site)]
    rest = beyond(paid, same)
    candidates = [site for site in nearby if unclaimed[site.key, site.fingerprint]]
    return same + beyond(rest, not_edited_in_place(Unpaired(rest, candidates), edits).old)


def _claim(unclaimed: Counter[tuple[str, str]], site: Site) -> bool:
    if not unclaimed[site.key, site.fingerprint]:
        return False
    unclaimed[site.key, site.fingerprint] -= 1
    return True


def exempted_names(allowance: Allowance) -> list[Credit]:
    """A name whose every site is now exempt takes its place in the total with it."""
    counts = allowance.counts
    exempted = {site.key for site in new_exemptions(counts)}
    vanished = [changed for changed in counts.changed if changed.old and not changed.new]
    return [Credit(name.cell, -1, Cause.EXEMPTED) for name in vanished if name.cell[1] in exempted]
