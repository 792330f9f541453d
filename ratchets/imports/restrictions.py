"""What a rule of the kind `imports` restricts, and which changes can bear on that."""

from collections.abc import Collection

from ratchets.errors import BadSetting
from ratchets.imports.boundaries import Boundary
from ratchets.imports.ecosystem import Interest, Settings
from ratchets.imports.independence import Independent
from ratchets.imports.layers import Layers
from ratchets.imports.members import may_be_a_part, may_vacate
from ratchets.imports.resolver import ECOSYSTEMS, may_be_manifest, may_be_top_level
from ratchets.imports.selectors import ANY_OUTSIDE, Selectors
from ratchets.patterns import Patterns

_BEARING_ON_CHAINS = (*(ending for ecosystem in ECOSYSTEMS for ending in ecosystem.endings), ".toml")


class Restrictions:
    def __init__(self, settings: Settings, folder: str) -> None:
        """Raises `BadSetting`."""
        self._folder = folder
        self.forbid = Selectors("forbid", settings.get("forbid", ()), folder)
        self.may_import = Selectors("may-import", settings["may-import"], folder) if "may-import" in settings else None
        self.layers = Layers(settings.get("layers", ()), folder)
        self.independent = Independent(settings.get("independent", ()), folder)
        self.generated = Selectors("generated", settings.get("generated", ()), folder)
        self.included = Patterns(settings["include"], folder) if "include" in settings else None
        self.cycles: bool = settings["cycles"]
        self._entries = self.forbid.entries + self.layers.entries + self.independent.entries
        self.has_boundary = bool(self._entries or self.may_import)
        if not (self.has_boundary or self.cycles):
            remedy = "give it `forbid`, `may-import`, `layers`, `independent` or `cycles = true`"
            raise BadSetting("forbid", f"the rule forbids nothing; {remedy}")
        self.transitive: bool = settings["transitive"] and self.has_boundary
        self.needs_graph = self.transitive or self.cycles
        restricts_any_file = self.cycles or self.may_import or self.forbid.entries or self.layers.entries
        self.is_only_about_parts = not restricts_any_file
        # These serve both snapshots, which share nearly all that they resolve.
        self.forbidden, self.layered = Boundary(self.forbid), Boundary(self.layers)
        self.interest = Interest(self._words(), self.forbid.key)

    def _words(self) -> list[str] | None:
        words = [entry.word for entry in self._entries if entry.word]
        if self.needs_graph or self.may_import or self.independent.entries or len(words) < len(self._entries):
            return None
        return words

    def reach_other_files(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        """Whether changing these files can change the sites of others, or leave an entry without a file."""
        if any(map(may_be_manifest, [*edited, *added_or_deleted])):
            return True
        if self.needs_graph:
            # Any file can be imported, so one that comes or goes can end or mend a chain.
            return bool(added_or_deleted) or any(path.endswith(_BEARING_ON_CHAINS) for path in edited)
        return self._may_vacate(added_or_deleted) or any(map(self._may_redirect, added_or_deleted))

    def _may_vacate(self, added_or_deleted: Collection[str]) -> bool:
        must_match = [entry for entry in self._entries if not (entry.may_be_empty or entry.text == ANY_OUTSIDE)]
        return any(may_vacate(entry, added_or_deleted) for entry in must_match)

    def _may_redirect(self, path: str) -> bool:
        """Whether an import may mean something else once this file has come or gone."""
        entries = self._entries + self.may_import.entries if self.may_import else self._entries
        minds_any_package = self.may_import or any(entry.text == ANY_OUTSIDE for entry in entries)
        if minds_any_package and may_be_top_level(path, self._folder):
            return True
        if any(may_be_a_part(entry, path) for entry in self.independent.named):
            return True
        return any(entry.turns_on(path) for entry in entries)
