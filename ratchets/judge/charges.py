"""Which baselines a rule is held to."""

from contextlib import suppress

from ratchets import baselines
from ratchets.baselines import Stored
from ratchets.config import Config
from ratchets.errors import RatchetError
from ratchets.git.snapshots import Commit
from ratchets.judge.evidence import Charge
from ratchets.law.ledger import Baseline
from ratchets.rules import Rule
from ratchets.workspace import Workspace


def charge(workspace: Workspace, base: Commit | None, rule: Rule, stored: Stored) -> Charge:
    written = stored.baseline
    if base is None:
        return Charge(rule, written, written)
    former = workspace.config_at(base)
    peer = former.rules.get(rule.name) if isinstance(former, Config) else None
    if peer and peer.kind_name != rule.kind_name:
        peer = None
    recorded = recorded_at(base, peer or rule, stored)
    if recorded is not None and (
        isinstance(former, RatchetError) or (peer and (peer.keeps_baseline or not rule.keeps_baseline))
    ):
        if peer and peer.shared.folder.startswith(rule.shared.folder) and peer.shared.folder != rule.shared.folder:
            # The configuration moved up, and adopts the files beside its old folder.
            beside = {cell: n for cell, n in written.entries.items() if not cell[0].startswith(peer.shared.folder)}
            recorded = recorded._replace(entries=beside | dict(recorded.entries))
        return Charge(rule, recorded, written, peer)
    # The base has no entries to hold these to. Its source still limits growth, unless the rule itself is new.
    recorded = Baseline(written.entries, recorded.records if recorded else ())
    return Charge(rule, recorded, written, peer, adopted=peer is None)


def recorded_at(base: Commit, rule: Rule, stored: Stored) -> Baseline | None:
    """The base's baseline, unless it has none or a broken one, which the branch must be able to mend."""
    data = base.read(rule.baseline_path)
    if data is None:
        return None
    if data == stored.data and stored.path == rule.baseline_path:
        return stored.baseline
    with suppress(RatchetError):
        return baselines.parse(rule, data, rebuild=True)
    return None
