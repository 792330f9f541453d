"""Python's import edges, as ratchet finds them and as grimp does, which builds import-linter's graph."""

import sys
from pathlib import Path
from unittest import mock

import grimp

from ratchets.imports.statements import TYPE_ONLY
from ratchets.imports.targets import Target
from ratchets.sites import Site
from tools.oracles.import_edges import Edge, Edges, Folder


def edges(folder: Folder, packages: list[Path]) -> Edges:
    """Beyond grimp are calls of `import_module` and `__import__`, and modules that have no `.py` file."""
    graph = graph_of(packages, without_types=False)
    modules = _modules(folder, packages, graph)
    found = _Found(folder, modules, graph)
    ours = found.edges()
    theirs = _edges_of(graph, graph_of(packages, without_types=True), set(modules.values()))
    stand_ins = {edge for edge in theirs - ours if found.is_stand_in(edge)}
    return Edges(len(modules), ours | found.beyond, theirs - stand_ins, found.beyond - ours)


def graph_of(packages: list[Path], without_types: bool, with_outside: bool = True) -> grimp.ImportGraph:
    roots = {str(package.parent) for package in packages}
    with mock.patch.object(sys, "path", [*roots, *sys.path]), mock.patch.dict(sys.modules):
        for package in packages:
            sys.modules.pop(package.name, None)
        return grimp.build_graph(
            *(package.name for package in packages),
            include_external_packages=with_outside,
            exclude_type_checking_imports=without_types,
            cache_dir=None,
        )


def _modules(folder: Folder, packages: list[Path], graph: grimp.ImportGraph) -> dict[str, str]:
    """By path: the modules of these packages that grimp knows."""
    known, tops = graph.modules, {package.name for package in packages}
    modules = {path: _module(path) for path in folder.paths if path.endswith(".py")}
    return {path: name for path, name in modules.items() if name in known and name.partition(".")[0] in tops}


def _module(path: str) -> str:
    return path.removeprefix("src/").partition(".")[0].removesuffix("/__init__").replace("/", ".")


def _edges_of(graph: grimp.ImportGraph, at_run_time: grimp.ImportGraph, importers: set[str]) -> set[Edge]:
    return {
        Edge(importer, imported, imported not in at_run_time.find_modules_directly_imported_by(importer))
        for importer in importers
        for imported in graph.find_modules_directly_imported_by(importer) - {"__future__"}
    }


class _Found:
    """What ratchet finds, sorted by whether grimp can judge it."""

    def __init__(self, folder: Folder, modules: dict[str, str], graph: grimp.ImportGraph) -> None:
        self._graph, self._known = graph, graph.modules
        self._lines = {path: folder.source(path).lines for path in modules}
        self._judged: set[Edge] = set()
        self.beyond: set[Edge] = set()
        self._lines_beyond: set[tuple[str, int]] = set()
        for site, target in folder.imports(modules):
            imported = _module(target.path) if target.path and not target.package else target.package
            edge = Edge(modules[site.path], imported, site.detail == TYPE_ONLY)
            if self._can_be_judged(site, target, imported):
                self._judged.add(edge)
            else:
                self.beyond.add(edge)
                self._lines_beyond.add((edge.importer, site.line))

    def _can_be_judged(self, site: Site, target: Target, imported: str) -> bool:
        line = self._lines[site.path][site.line - 1]
        is_statement = line.startswith(("import ", "from ", "lazy "), site.column - 1)
        last_part = site.key.partition(" ")[0].rpartition(".")[2]
        is_as_written = bool(target.package) or last_part in ("", *imported.split("."))
        return is_statement and is_as_written and imported in self._known

    def edges(self) -> set[Edge]:
        """One for each pair of modules, which is type-only if all its imports are."""
        also_as_types = {edge._replace(type_only=True) for edge in self._judged if not edge.type_only}
        return self._judged - also_as_types

    def is_stand_in(self, edge: Edge) -> bool:
        """For a module that has no `.py` file, grimp takes some package above it."""
        details = self._graph.get_import_details(importer=edge.importer, imported=edge.imported)
        return all((edge.importer, detail["line_number"]) in self._lines_beyond for detail in details)
