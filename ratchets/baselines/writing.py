"""The head's `baselines/` as it is on the disk, and the edits that change it."""

import os
from collections.abc import Mapping

from ratchets.baselines import entries, records, text
from ratchets.baselines.entries import EntryFile
from ratchets.baselines.folder import HeadFolder, RebuiltFolder
from ratchets.baselines.records import RecordFile
from ratchets.compare.baseline import Baseline, Reason, Record
from ratchets.git.checkout import files_on_disk, read_from_disk
from ratchets.rules import Rule
from ratchets.storage import Edit


class WritableFolder(RebuiltFolder, HeadFolder):
    """From the disk, also where the head is the index."""

    def _load(self, path: str) -> bytes | None:
        data = read_from_disk(self._snapshot.repo, path)
        if data is not None or self._is_deleted_record(path):
            return data
        return super()._load(path)

    def _is_deleted_record(self, path: str) -> bool:
        return path.startswith(self._accepted) and not self._snapshot.repo.is_sparse

    def _record_paths(self) -> list[str]:
        return sorted({*super()._record_paths(), *files_on_disk(self._snapshot.repo, self._accepted)})

    def _versions(self, path: str, data: bytes) -> list[bytes]:
        """The index has all three while the merge lasts, and they are whole even if their formats differ."""
        calls = [self._snapshot.repo.start("cat-file", "blob", f":{stage}:{path}") for stage in (1, 2, 3)]
        ancestor, ours, theirs = (os.fsencode(call.output(may_fail=True)) for call in calls)
        if ours and theirs and not text.is_conflicted(ours + b"\n" + theirs):
            return [ancestor, ours, theirs]
        return [ancestor, *super()._versions(path, data)[1:]]

    def edits(self, wanted: Mapping[Rule, Baseline], old_names: set[str]) -> list[Edit]:
        """What makes the folder hold these baselines. Other rules' records stay, but for those under `old_names`."""
        entry_edits = [self._entry_edit(rule, baseline) for rule, baseline in wanted.items()]
        by_reason: dict[Reason, dict[str, list[Record]]] = {file.reason: {} for file in self._record_files.values()}
        for rule, baseline in wanted.items():
            for record in baseline.records:
                by_reason.setdefault(record.reason, {}).setdefault(rule.name, []).append(record)
        replaced = {rule.name for rule in wanted} | old_names
        record_edits = [self._record_edit(reason, by_rule, replaced) for reason, by_rule in by_reason.items()]
        return [edit for edit in record_edits + entry_edits if edit]

    def _entry_edit(self, rule: Rule, baseline: Baseline) -> Edit | None:
        path, file = rule.baseline_path, self.stored(rule).file
        old = self._read(path)
        if not rule.keeps_baseline and not baseline.entries:
            return None if old is None else Edit(path, old, None)
        is_current = file == EntryFile(baseline.entries, text.VERSION, rule.kind.revision, [])
        if is_current and not text.is_conflicted(old):
            return None
        return Edit(path, old, entries.render(rule, baseline.entries, old))

    def _record_edit(self, reason: Reason, new: dict[str, list[Record]], replaced: set[str]) -> Edit | None:
        path = self._accepted + reason.file
        old, file = self._data.get(path), self._record_files.get(path)
        before = {name: sorted(listed) for name, listed in file.by_rule.items()} if file else {}
        after = {name: listed for name, listed in before.items() if name not in replaced} | new
        if not after:
            return Edit(path, old, None)
        if after == before and not text.is_conflicted(old):
            return None
        return Edit(path, old, records.render(RecordFile(reason, after), self._folder, old))
