"""From a Python import to the modules that it loads."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

from ratchets.folders import folder_of, upwards
from ratchets.imports.layout import PYTHON_MODULES, Layout
from ratchets.imports.memo import Memo
from ratchets.imports.python.distributions import STANDARD
from ratchets.imports.python.projects import Projects
from ratchets.imports.python.roots import Home, Roots, Search
from ratchets.imports.targets import Origin, Resolved, Target, Targets


class PythonResolver:
    def __init__(self, layout: Layout, settings: Mapping[str, Any]) -> None:
        self.projects = Projects(layout, settings.get("provides", {}))
        self._roots = Roots(layout, self.projects, settings.get("roots", ()))
        self._paths = layout.paths
        self._packages = Memo(self._package_in)
        self._files = Memo(self._roots.file_of)
        self._targets = Memo(self._describe)
        self._homes = Memo[tuple[Search, str], list[Home]](lambda key: self._roots.homes(*key))
        self._absolute = Memo[Search, Memo[str, Resolved]](
            lambda at: Memo(lambda key: Resolved(self._by_name(at, key)))
        )
        self._relative = Memo[str, Memo[str, Resolved]](lambda at: Memo(lambda key: Resolved(self._by_place(at, key))))

    def reader(self, path: str) -> Callable[[str], Resolved]:
        """Resolves the imports of one file, each given as `module member member`."""
        folder = folder_of(path)
        search = self._roots.search[folder]
        absolute, relative = self._absolute[search], self._relative[folder]
        if folder in search.roots and folder not in search.sure:
            # The folder is only guessed to be a root, so `redis.py` that imports `redis` means another one.
            own, rest = path[len(folder) : -3], tuple(root for root in search.roots if root != folder)
            others = self._absolute[search._replace(roots=rest)]
            return lambda key: (relative if key[0] == "." else others if _top(key) == own else absolute)[key]
        return lambda key: relative[key] if key[0] == "." else absolute[key]

    def inherit(self, former: PythonResolver, changed: Collection[str]) -> None:
        """`former` has the same manifests. A module that came or went bears only on imports that spell its name."""
        modules = [path for path in changed if path.endswith(PYTHON_MODULES)]
        folders = self._roots.folders ^ former._roots.folders if modules else set()
        if any("/__init__." in f"/{path}" and folder_of(path) not in folders for path in modules):
            return  # A folder became a package, or ceased to be one, and that moves roots.
        if not modules:
            self._roots.search.update(former._roots.search)
            self._targets.update(former._targets)
        words = {path.rstrip("/").rpartition("/")[2].partition(".")[0] for path in (*modules, *folders)}

        def holding(answers: dict[str, Resolved]) -> dict[str, Resolved]:
            if not words:
                return answers
            return {key: found for key, found in answers.items() if words.isdisjoint(key.replace(".", " ").split())}

        for search, answers in former._absolute.items():
            self._absolute[search].update(holding(answers))
        for folder, answers in former._relative.items():
            self._relative[folder].update(holding(answers))

    def package_of(self, path: str) -> str | None:
        """The nearest `__init__.py` that is loaded before a file."""
        return self._packages[folder_of(path.removesuffix("/__init__.py"))]

    def _package_in(self, folder: str) -> str | None:
        roots = self._roots.search[folder].sure
        for up in upwards(folder):
            if up in roots:
                break
            if up + "__init__.py" in self._paths:
                return up + "__init__.py"
        return None

    def describe(self, path: str) -> Target:
        """A first-party file, with every dotted name that it may have."""
        return self._targets[path]

    def _describe(self, path: str) -> Target:
        folder = folder_of(path)
        stem = path[len(folder) :].partition(".")[0]
        return Target(Origin.FILE, self._names(folder, "" if stem == "__init__" else stem) or (path,), ".", path)

    def _names(self, folder: str, rest: str) -> tuple[str, ...]:
        return (*[name for prefix in self._roots.prefixes[folder] if (name := (prefix + rest).rstrip("."))],)

    def _by_place(self, folder: str, key: str) -> Targets:
        module, *members = key.split(" ")
        rest = module.lstrip(".")
        root = folder
        for _ in range(len(module) - len(rest) - 1):
            if not root:
                return (Target(Origin.MISSING, (module,), "."),)
            root = folder_of(root[:-1])
        found = self._under(root, rest, members)
        return found or self._missing(root, rest, members, self._names(root, rest) or (module,))

    def _by_name(self, search: Search, key: str) -> Targets:
        module, *members = key.split(" ")
        top = module.partition(".")[0]
        homes = self._homes[search, top]
        whole = [home for home in homes if self._files[home.root + top]] if homes else homes
        partial_hit: Targets = ()
        for root, project in whole + [home for home in homes if home not in whole]:
            found = (*[_called(target, module, root, project) for target in self._under(root, module, members)],)
            if found and (whole or "." in module or members) and all(t.origin is not Origin.MISSING for t in found):
                return found
            if any(target.origin is Origin.FILE for target in found):
                partial_hit = partial_hit or found
        if partial_hit:
            return partial_hit
        outside = Target(Origin.BUILT_IN if top in STANDARD else Origin.OUTSIDE, (module,), ".", "", top, (*members,))
        if whole:
            return self._missing(whole[0].root, module, members, (module,))
        if not homes or (module == top and not members) or self._roots.declares(search, module, members):
            return (outside,)
        for root, _ in homes:
            stem = root + "/".join(module.split(".")[:2])
            if module != top and (self._files[stem] or f"{stem}/" in self._roots.folders):
                return self._missing(root, module, members, (module,))
        inner = f"{top}.{members[0]}" if module == top else module
        return (outside._replace(origin=Origin.DOUBTFUL, path=homes[0].root + inner.replace(".", "/") + ".py"),)

    def _under(self, root: str, module: str, members: list[str]) -> Targets:
        """The module and those of its members that are modules. Nothing if the module is not there."""
        stem = root + module.replace(".", "/") if module else root[:-1]
        inside = f"{stem}/" if stem else ""
        file = self._files[stem] if module else self._files[inside + "__init__"]
        if file and not file.startswith(inside):
            return (self._targets[file],)
        if not file and inside not in self._roots.folders:
            # A plain module can put others below itself, as `six.moves` does.
            stems = (up[:-1] for up in upwards(folder_of(stem)) if len(up) > len(root))
            file = next(filter(None, map(self._files.__getitem__, stems)), None)
            return (self._targets[file],) if file and "/__init__." not in file else ()
        found, attributes = [], []
        for member in members:
            if submodule := self._files[inside + member]:
                found.append(self._targets[submodule])
            elif f"{inside}{member}/" in self._roots.folders:
                found.append(self._placed(Origin.INERT, inside, member))
            elif file:
                attributes.append(member)
            else:
                found.append(self._placed(Origin.MISSING, inside, member))
        if file and (attributes or not members):
            found.append(Target(*self._targets[file][:-1], (*attributes,)))
        return tuple(found) or (self._placed(Origin.INERT, inside, ""),)

    def _placed(self, origin: Origin, folder: str, name: str) -> Target:
        path = f"{folder}{name}.py" if origin is Origin.MISSING else f"{folder}{name}/__init__.py".replace("//", "/")
        return Target(origin, self._names(folder, name) or (name or ".",), ".", path)

    def _missing(self, root: str, module: str, members: list[str], names: tuple[str, ...]) -> Targets:
        return (Target(Origin.MISSING, names, ".", root + module.replace(".", "/") + ".py", "", (*members,)),)


def _top(key: str) -> str:
    return key.partition(" ")[0].partition(".")[0]


def _called(target: Target, module: str, root: str, project: str) -> Target:
    """The target, known also by the name that it has under the root where the import found it."""
    stem = target.path[len(root) :].partition(".")[0].removesuffix("/__init__").replace("/", ".")
    name = max(stem, module, key=len)
    if name == target.names[0] and not project:
        return target
    return target._replace(names=(name, *(other for other in target.names if other != name)), package=project)
