"""One configuration's `baselines/` in one snapshot, and what it holds for each rule."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ratchets.baselines import entries, text
from ratchets.baselines.entries import EntryFile
from ratchets.compare.baseline import Baseline, Record
from ratchets.errors import GitFailed, RatchetError
from ratchets.git.snapshots import Snapshot
from ratchets.rules import BASELINES, Rule
from ratchets.sites import SCOPE, Cell

if TYPE_CHECKING:
    from ratchets.baselines.records import RecordFile
    from ratchets.baselines.version1 import CountRecord

ACCEPTED = "accepted/"


class Stored(NamedTuple):
    """What is written down for one rule."""

    file: EntryFile | None
    records: Sequence[Record]
    """Those of `accepted/`."""

    def baseline(self, rule: Rule, leaving_out: Sequence[CountRecord] = ()) -> Baseline:
        if self.file is None:
            return Baseline({}, self.records)
        if not self.file.count_records:
            return Baseline(self.file.entries, list(self.records))
        from ratchets.baselines import version1

        migrated = {(record.reason.id, record.cell) for record in self.records}
        old_format = version1.as_records(rule, [r for r in self.file.count_records if r not in leaving_out])
        unmigrated = [record for record in old_format if (record.reason.id, record.cell) not in migrated]
        return Baseline(self.file.entries, [*self.records, *unmigrated])

    def moved(self, old_folder: str, new_folder: str) -> Stored:
        """The same, for a package that now has another folder."""

        def in_new_folder(cell: Cell) -> Cell:
            path, key = cell
            return cell if path == SCOPE else (new_folder + path.removeprefix(old_folder), key)

        records = [record._replace(cell=in_new_folder(record.cell)) for record in self.records]
        if self.file is None:
            return Stored(None, records)
        moved = {in_new_folder(cell): entry for cell, entry in self.file.entries.items()}
        return Stored(self.file._replace(entries=moved), records)


NOTHING_STORED = Stored(None, ())


class BaselineFolder:
    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        """`folder` holds the configuration."""
        self._snapshot, self._folder = snapshot, folder
        self._accepted = folder + BASELINES + ACCEPTED
        self._data: dict[str, bytes | None] = {}
        self._entry_files: dict[Rule, EntryFile | None] = {}

    def stored(self, rule: Rule) -> Stored:
        """Raises `RatchetError` for a broken file."""
        if rule not in self._entry_files:
            self._entry_files[rule] = self._entry_file(rule)
        return Stored(self._entry_files[rule], self.records_of(rule.name))

    def records_of(self, rule_name: str) -> list[Record]:
        return [record for file in self._record_files.values() for record in file.by_rule.get(rule_name, ())]

    def reason_ids(self) -> set[str]:
        return {file.reason.id for file in self._record_files.values()}

    def _entry_path(self, rule_name: str) -> str:
        return f"{self._folder}{BASELINES}{rule_name}.toml"

    def _entry_file(self, rule: Rule) -> EntryFile | None:
        path = self._entry_path(rule.name)
        data = self._read(path)
        return None if data is None else self._parse_entries(rule, path, data)

    def _parse_entries(self, rule: Rule, path: str, data: bytes) -> EntryFile:
        return entries.parse(rule, path, data, self._folder)

    @cached_property
    def _record_files(self) -> dict[str, RecordFile]:
        found = {}
        for path in self._record_paths():
            data = self._read(path) if path.endswith(".toml") else None
            if data is not None:
                found[path] = self._parse_records(path, data)
        return found

    def _record_paths(self) -> list[str]:
        return self._snapshot.policy_files(self._accepted)

    def _parse_records(self, path: str, data: bytes) -> RecordFile:
        from ratchets.baselines import records

        return records.parse(path, data, self._folder)

    def _read(self, path: str) -> bytes | None:
        if path not in self._data:
            self._data[path] = self._load(path)
        return self._data[path]

    def _load(self, path: str) -> bytes | None:
        return self._snapshot.read(path)


class HeadFolder(BaselineFolder):
    """The head's. No link may lead its files elsewhere."""

    def _record_paths(self) -> list[str]:
        self._snapshot.repo.boundary.refuse_write(self._accepted.removesuffix("/"))
        return super()._record_paths()

    def _entry_file(self, rule: Rule) -> EntryFile | None:
        self._snapshot.repo.boundary.refuse_write(rule.baseline_path)
        return super()._entry_file(rule)


class RebuiltFolder(BaselineFolder):
    """Reads a file with conflict markers as the sum of its sides."""

    def _parse_entries(self, rule: Rule, path: str, data: bytes) -> EntryFile:
        if not text.is_conflicted(data):
            return super()._parse_entries(rule, path, data)
        ancestor, *sides = self._versions(path, data)
        ours, theirs = (entries.parse(rule, path, side, self._folder) for side in sides)
        with suppress(RatchetError):
            return entries.joined(ours, theirs, entries.parse(rule, path, ancestor, self._folder))
        return entries.joined(ours, theirs, None)

    def _parse_records(self, path: str, data: bytes) -> RecordFile:
        if not text.is_conflicted(data):
            return super()._parse_records(path, data)
        from ratchets.baselines import records

        _, *sides = self._versions(path, data)
        return records.joined([records.parse(path, side, self._folder) for side in sides])

    def _versions(self, path: str, data: bytes) -> list[bytes]:
        """The file before the conflict, which is empty where it is not known, and on both of its sides."""
        sides = text.conflict_sides(data)
        if any(map(text.is_conflicted, sides)):
            raise RatchetError(f"{path} holds conflict markers; {entries.REMEDY}")
        return [b"", *sides]


class BaseFolder(RebuiltFolder):
    """The base's. A branch must be able to mend what is broken there, so that counts as absent."""

    def __init__(
        self, snapshot: Snapshot, folder: str, head: BaselineFolder | None, changed: Mapping[str, object]
    ) -> None:
        """Where `head` is the same folder, the files that are not among the `changed` are read only there."""
        super().__init__(snapshot, folder)
        self._head, self._changed = head, changed

    def entries_of(self, rule: Rule, former_name: str) -> EntryFile | None:
        path = self._entry_path(former_name)
        data = self._read(path)
        if data is None:
            return None
        if self._head and former_name == rule.name and data == self._head._read(path):
            return self._head.stored(rule).file
        try:
            return self._parse_entries(rule, path, data)
        except GitFailed:
            raise
        except RatchetError:
            return None

    @cached_property
    def _record_files(self) -> dict[str, RecordFile]:
        parsed = self._head._record_files if self._head else {}
        found = {}
        for path in self._record_paths():
            if path in parsed and path not in self._changed:
                found[path] = parsed[path]
            elif path.endswith(".toml") and (data := self._read(path)) is not None:
                with suppress(RatchetError):
                    found[path] = self._parse_records(path, data)
        return found
