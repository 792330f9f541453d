"""What one rule is held to: the rule that it was at the base, and what both sides have written down."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ratchets.baselines.folder import NOTHING_STORED, BaseFolder, Stored
from ratchets.config import Config
from ratchets.errors import RatchetError
from ratchets.git.snapshots import Commit
from ratchets.packages import Package
from ratchets.rules import Rule
from ratchets.workspace import Selection, Workspace


class Setup(NamedTuple):
    rule: Rule
    counterpart: Rule | None
    """The same rule in the other side's configuration. Files from its scope bring their allowance along."""
    base_stored: Stored
    head_stored: Stored
    may_recount: bool = True
    """False for a rule of the base, whose baseline was written with its own settings."""
    siblings: Sequence[Rule] = ()
    """The rules of its kind in other packages. A file that is renamed from one to another keeps its allowance."""
    spent: Collection[str] = ()
    """The ids of all the base's records."""
    pending: Collection[str] = ()
    """The ids of the records that the trunk lacks. Only known where records may be removed."""

    @property
    def old_name(self) -> str | None:
        """Set where the branch renamed the rule."""
        if self.counterpart is None or self.counterpart.name == self.rule.name:
            return None
        return self.counterpart.name

    @property
    def has_changed(self) -> bool:
        """Whether the rule may count otherwise than its counterpart."""
        if self.counterpart is None or self.counterpart is self.rule or not self.may_recount:
            return False
        return self.counterpart.policy | {"ci": ""} != self.rule.policy | {"ci": ""}

    @property
    def is_base_baseline_complete(self) -> bool:
        """Whether it was written for this folder, by a counter that found all that today's does."""
        file, former = self.base_stored.file, self.counterpart
        if file is None or file.counter < self.rule.kind.revision:
            return False
        return former is None or former.shared.folder == self.rule.shared.folder


def stored_at_head(
    workspace: Workspace, package: Package, selection: Selection, for_writing: bool
) -> dict[Rule, Stored]:
    """The rules that run, with their baselines. Every broken baseline is reported at once."""
    stored, problems = {}, []
    for rule in filter(selection.runs, package.config.rules.values()):
        try:
            stored[rule] = package.stored(rule, for_writing)
        except RatchetError as error:
            problems.append(str(error))
            continue
        if stored[rule].file is None and rule.keeps_baseline:
            remedy = "`git add` it" if workspace.staged else "restore it from git"
            problems.append(f"{rule.baseline_path} is missing; {remedy}, or run `ratchet init` to write it")
    if problems:
        raise RatchetError("\n".join(dict.fromkeys(problems)))
    return stored


def renamed_from(rule: Rule, former: Config, current: Config) -> Rule | None:
    """The base's rule that `rule` is: the one of its name, or one of its kind that is gone and read the same."""
    namesake = former.rules.get(rule.name)
    if namesake and namesake.kind_name == rule.kind_name:
        return namesake
    gone = [old for old in former.rules.values() if old.name not in current.rules and old.kind_name == rule.kind_name]
    same = [old for old in gone if old.policy == rule.policy]
    with_same_artifact = [old for old in gone if set(old.artifacts) & set(rule.artifacts)]
    return next(iter(same + with_same_artifact), None)


def setups(
    workspace: Workspace, package: Package, base: Commit | None, stored: Mapping[Rule, Stored], for_writing: bool
) -> list[Setup]:
    if base is None:
        return [Setup(rule, rule, at_head, at_head) for rule, at_head in stored.items()]
    current, formers = package.config, workspace.formers(base)
    former = formers.of(current)
    if current.path is None or formers.is_first(current):
        return [Setup(rule, None, NOTHING_STORED, at_head) for rule, at_head in stored.items()]
    at_base = _base_folder(workspace, package, base, former or current, for_writing)
    spent = at_base.reason_ids()
    found = [_setup(rule, at_head, at_base, former, current)._replace(spent=spent) for rule, at_head in stored.items()]
    return [_for_writing(workspace, package, setup) for setup in found] if for_writing else found


def _base_folder(workspace: Workspace, package: Package, base: Commit, former: Config, for_writing: bool) -> BaseFolder:
    """What is about to be rewritten comes from the disk, so it is not shared with the base."""
    shares_files = former.folder == package.config.folder and not for_writing
    return BaseFolder(base, former.folder, package.baselines if shares_files else None, workspace.head.changes(base))


def _for_writing(workspace: Workspace, package: Package, setup: Setup) -> Setup:
    """A renamed rule takes over the records of its old name."""
    records = list(setup.head_stored.records)
    if setup.old_name:
        records += package.writable_baselines.records_of(setup.old_name)
    old_ids = {record.reason.id for record in setup.base_stored.records}
    pending = old_ids - _ids_at_trunk(workspace, package, setup) if old_ids else set()
    return setup._replace(head_stored=setup.head_stored._replace(records=records), pending=pending)


def _ids_at_trunk(workspace: Workspace, package: Package, setup: Setup) -> set[str]:
    """Where no trunk can be found, the base is taken for it."""
    trunk = workspace.trunk
    records = setup.base_stored.records
    if trunk is not None:
        folder = BaseFolder(trunk, package.config.folder, package.writable_baselines, workspace.head.changes(trunk))
        records = folder.records_of(setup.old_name or setup.rule.name)
    return {record.reason.id for record in records}


def _setup(rule: Rule, at_head: Stored, at_base: BaseFolder, former: Config | None, current: Config) -> Setup:
    """`former` is `None` where the base's configuration does not load. Its baselines may, all the same."""
    if former is None:
        return Setup(rule, None, Stored(at_base.entries_of(rule, rule.name), at_base.records_of(rule.name)), at_head)
    counterpart = renamed_from(rule, former, current)
    if counterpart is None:
        return Setup(rule, None, Stored(None, at_base.records_of(rule.name)), at_head)
    is_newly_kept = rule.keeps_baseline and not counterpart.keeps_baseline
    file = None if is_newly_kept else at_base.entries_of(rule, counterpart.name)
    stored = Stored(file, at_base.records_of(counterpart.name))
    if rule.artifacts and not rule.kind.reports and former.folder != current.folder:
        stored = stored.moved(former.folder, current.folder)  # No rename leads from old build output to new.
    return Setup(rule, counterpart, stored, at_head)
