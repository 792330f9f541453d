"""The classes of a file, and what each inherits."""

from ratchets.languages.python.assertions.blocks import Block
from ratchets.languages.python.assertions.module import Module
from ratchets.sites import Span

_MAX_ANCESTORS = 50
_EMPTY_BASES = frozenset(("object", "ABC", "Generic", "Protocol"))


class Classes:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._lineages: dict[Block, list[Block]] = {}
        self._imported: dict[Block, dict[str, Span]] = {}
        self.subclassed: set[Block] = set()
        known: dict[str, Block] = {}
        for block in module.blocks.all:
            if block.keyword == "class":
                self._add(block, known)
                known[block.name] = block
        self.have_imported_bases = any(self._imported.values())

    def lineage(self, block: Block) -> list[Block]:
        """The class, and then its ancestors in this file."""
        return self._lineages[block]

    def imported_bases(self, block: Block) -> dict[str, Span]:
        """The bases from other files in its lineage, each with its place."""
        return {name: place for ancestor in self.lineage(block) for name, place in self._imported[ancestor].items()}

    def methods(self, block: Block) -> dict[str, list[Block]]:
        """Its own and those that it inherits in this file."""
        methods: dict[str, list[Block]] = {}
        for ancestor in reversed(self.lineage(block)):
            methods |= self._module.definitions.get(ancestor, {})
        return methods

    def around(self, offset: int) -> Block | None:
        scope = self._module.blocks.scope_at(offset)
        while scope.keyword == "def":
            scope = scope.scope
        return scope if scope.keyword == "class" else None

    def is_local(self, block: Block) -> bool:
        """Whether it is defined inside a function."""
        while block.keyword == "class":
            block = block.scope
        return block.keyword == "def"

    def _add(self, block: Block, known: dict[str, Block]) -> None:
        code = self._module.code
        lineage, imported = [block], {}
        brackets = code.brackets(block.header[0] + len(block.name))
        bases = code.items(brackets) if brackets else []
        for start, end in bases:
            name = self._module.name_at(start)
            last = name.rpartition(".")[2]
            if last in known and name.partition(".")[0] in known:
                self.subclassed.add(known[last])
                lineage += self._lineages[known[last]]
            elif last not in _EMPTY_BASES and "=" not in code.mask[start:end]:
                imported[name] = (start, end)
        self._lineages[block] = list(dict.fromkeys(lineage))[:_MAX_ANCESTORS]
        self._imported[block] = imported
