"""Which helper each mention of a name runs: a function of the file, a method, or one of another file."""

from bisect import bisect_left
from collections.abc import Iterator

from ratchets.languages.python.assertions import helpers, roles
from ratchets.languages.python.assertions.blocks import Block
from ratchets.languages.python.assertions.classes import Classes
from ratchets.languages.python.assertions.module import Module
from ratchets.languages.testing.outline import Call, Imported
from ratchets.sites import Span


class Calls:
    def __init__(self, module: Module) -> None:
        self._module, self._code = module, module.code
        self.classes = Classes(module)
        self.functions = [block for block in module.blocks.all if block.keyword == "def" and self._needs_call(block)]
        self._functions = set(self.functions)
        self._by_name: dict[str, Block] = {function.name: function for function in self.functions}
        self._versions: dict[tuple[Block, str], list[Block]] = {}
        for function in self.functions:
            self._versions.setdefault((function.scope, function.name), []).append(function)
        self.called: set[Block] = set()
        self.found = [call for name in self._code.mentions for call in self._calls_of(name)]
        self.starts = {call.start for call in self.found}

    def _needs_call(self, function: Block) -> bool:
        """Inside a function, one that a decorator registers is taken to run, and so are the methods of a class."""
        scope = function.scope
        if scope.keyword == "def":
            return not function.decorators or roles.is_like_a_test(function)
        if scope.keyword == "class" and self.classes.is_local(scope):
            return roles.is_like_a_test(function) and len(self._code.places(scope.name)) == 1
        return True

    def _calls_of(self, name: str) -> Iterator[Call]:
        receiver, dot, last = name.rpartition(".")
        imported = helpers.imported(self._module, name)
        if not imported and not self._may_be_helper(name, last):
            return
        for mention in filter(self._module.is_use, self._code.places(name)):
            target = self._method(receiver, last, mention[0]) if dot else self._function(name, mention[0])
            if call := self._call(mention, target or imported):
                yield call

    def _may_be_helper(self, name: str, last: str) -> bool:
        """A quick test, which few of a file's names pass."""
        if last in self._by_name:
            return name != last or len(self._code.places(name)) > 1  # Most functions are only named by their `def`.
        return self.classes.have_imported_bases and name.startswith(("self.", "cls.", "."))

    def _call(self, mention: Span, target: Block | Imported | None) -> Call | None:
        start, end = mention
        brackets = self._code.brackets(end) if self._code.mask.startswith("(", end) else None
        if isinstance(target, Block):
            if not brackets and self._is_collected(target):
                return None  # Wrapping a test does not run it again.
            self.called.add(target)
            return Call(start, brackets[1] if brackets else end, target.span)
        return Call(start, brackets[1], target) if target and brackets else None

    def _is_collected(self, function: Block) -> bool:
        return roles.is_test(self._code, function) and function.scope.keyword != "def"

    def _function(self, name: str, at: int) -> Block | None:
        """By Python's scopes. A test's parameter finds a fixture, which may be one of its class."""
        scope = self._module.blocks.scope_at(at)
        is_parameter = scope.header[0] <= at < scope.header[1]
        if is_parameter and not scope.name.startswith("test") and not roles.is_fixture(self._code, scope):
            return None
        function = self._visible(name, scope, at, sees_classes=is_parameter)
        return function if function and roles.is_fixture(self._code, function) == is_parameter else None

    def _visible(self, name: str, scope: Block, at: int, sees_classes: bool) -> Block | None:
        function = self._defined(name, scope, at)
        while function is None and scope.parent:
            scope = scope.scope
            if sees_classes or scope.keyword != "class":
                function = self._defined(name, scope, at)
        return function

    def _defined(self, name: str, scope: Block, at: int) -> Block | None:
        named = self._module.definitions.get(scope, {}).get(name)
        if not named or named[-1] not in self._functions:
            return None
        if scope.keyword == "def" and at < named[-1].start:  # One test may define a name again and again.
            versions = self._versions[scope, name]
            return versions[max(bisect_left(versions, at, key=lambda version: version.start) - 1, 0)]
        return named[-1]

    def _method(self, receiver: str, name: str, at: int) -> Block | Imported | None:
        through_super = not receiver and self._code.follows(at, "super()")
        owner = self.classes.around(at)
        if owner and (through_super or receiver in ("self", "cls")):
            return self._own_method(owner, name, through_super)
        method = self._by_name.get(name)
        if method and method.scope.keyword == "class" and (receiver == method.scope.name or helpers.checks(name)):
            return method
        return None

    def _own_method(self, owner: Block, name: str, through_super: bool) -> Block | Imported | None:
        lineage = self.classes.lineage(owner)
        if through_super:
            lineage = lineage[1:]
        for ancestor in lineage:
            if method := self._defined(name, ancestor, 0):
                return method
        return helpers.inherited(self._module, self.classes.imported_bases(owner), name)
