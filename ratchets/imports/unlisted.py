"""The setting `may-import`: every module that it does not list is forbidden, except for built-ins."""

from ratchets.imports.resolver import Resolver
from ratchets.imports.selectors import Selectors
from ratchets.imports.targets import FOREIGN, Origin, Target

_KEY = "unlisted"


class Unlisted:
    def __init__(self, listed: Selectors, resolver: Resolver) -> None:
        self._listed, self._resolver = listed, resolver

    def key(self, target: Target) -> str | None:
        """One for each outside package, and one for all first-party code, whose files may be renamed."""
        if target.origin is Origin.BUILT_IN or not self._unlisted(target):
            return None
        return f"{_KEY}:{target.package}" if target.origin in FOREIGN else _KEY

    def label(self, target: Target) -> str:
        """The module or, where other members of it are listed, the first one that is not."""
        unlisted = self._unlisted(target)
        if len(unlisted) == len(target.by_member()):
            return target.label
        return f"{target.names[0]}.{unlisted[0].members[0]}"

    def _unlisted(self, target: Target) -> list[Target]:
        if target.origin is not Origin.OUTSIDE and target.path:
            # A relative import does not spell the name of the package that it stays in.
            target = target._replace(names=target.names + self._resolver.describe(target.path).names)
        return [one for one in target.by_member() if not self._listed.key(one)]
