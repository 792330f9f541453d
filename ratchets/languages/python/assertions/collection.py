"""Which functions of a file a runner calls, and which are there for other files."""

import re

from ratchets.errors import Unmeasurable
from ratchets.languages.python.assertions import bindings, helpers, roles, runner
from ratchets.languages.python.assertions.blocks import Block
from ratchets.languages.python.assertions.calls import Calls
from ratchets.languages.python.assertions.module import Module
from ratchets.languages.testing.outline import TOP_LEVEL, Call, Entry
from ratchets.sites import Span

MAX_TESTS = 50_000

_SHARED = re.compile(r"(?i)mixin|base|abstract|common|shared|contract")
_TEST_CLASS = re.compile(r"Test|Case\b|Spec\b|Suite\b|Describe")


class Collection:
    """A file is a test file, a helper file, or else a test's input, in which nothing is sure to run."""

    def __init__(self, module: Module, calls: Calls) -> None:
        self._module, self._code, self._calls, self._classes = module, module.code, calls, calls.classes
        self._is_test_file = runner.is_test_file(module.path)
        self._is_input = not self._is_test_file and runner.is_input(module.path)
        self._is_helper_file = not self._is_test_file and not self._is_input
        self.entries: list[Entry] = []
        self.exports: dict[str, list[Span]] = {helpers.ALL_TESTS: []}
        if not bindings.is_switched_off(module, [module.blocks.module]):
            self._add_module()

    def _add_module(self) -> None:
        if not self._is_input:
            self.entries.append(Entry(0, TOP_LEVEL))
        if self._is_test_file:
            self._add_imported_tests()
        for block in bindings.bound(self._module, self._module.blocks.module):
            if block.keyword == "class":
                self._add_class(block, "")
            elif roles.is_test(self._code, block):
                self.exports[block.name] = [block.span]
                self.exports[helpers.ALL_TESTS].append(block.span)
                self.entries.append(Entry(block.start, block.span, "" if self._is_test_file else block.name))
            else:
                self.exports[block.name] = [block.span]
                self._add_helper(block, block.name, has_other_callers=self._is_helper_file)

    def _add_helper(self, function: Block, full_name: str, has_other_callers: bool) -> None:
        """A function that is no test counts where it is called. If this file never does, it counts at most once."""
        if function in self._calls.called:
            return
        is_for_others = has_other_callers and not roles.is_like_a_test(function)
        if not self._is_input and (is_for_others or roles.is_called_by_runner(self._code, function)):
            self.entries.append(Entry(function.start, function.span))
        elif roles.may_be_test(self._code, function):
            self.entries.append(Entry(function.start, function.span, full_name))

    def _add_imported_tests(self) -> None:
        """A runner takes the tests that a file imports as its own."""
        module = self._module
        for name in module.imports:
            mentions = self._code.places(name)
            if name.startswith(("test_", "Test")) and len(mentions) == 1:
                self._add_imported(0, mentions[0], name, "")
        for prefix, star in module.starred.items():
            if tests := helpers.everything_from(module, prefix):
                self.entries.append(Entry(0, Call(*star, tests)))

    def _add_imported(self, at: int, mention: Span, name: str, doubt: str) -> None:
        if tests := helpers.imported(self._module, name):
            self.entries.append(Entry(at, Call(*mention, tests), doubt))

    def _add_class(self, block: Block, outer_doubt: str) -> None:
        tests = self._tests_of(block)
        self.exports[block.name] = [test.span for test in tests]
        if self._is_collected(block):
            self.exports[helpers.ALL_TESTS] += self.exports[block.name]
        doubt = outer_doubt or self._doubt(block)
        is_only_a_base = bool(doubt) and block in self._classes.subclassed
        if not is_only_a_base and not bindings.is_switched_off(self._module, self._classes.lineage(block)):
            self._add_tests(block, tests, doubt)
        is_test_class = bool(tests) or _TEST_CLASS.search(self._code.mask, *block.header) is not None
        self._add_members(block, "" if is_only_a_base else doubt, is_test_class)

    def _add_members(self, block: Block, doubt: str, is_test_class: bool) -> None:
        """The methods of a class without tests, such as a fake, are called by the code under test."""
        for member in bindings.bound(self._module, block):
            if member.keyword == "class":
                self._add_class(member, doubt)
            elif not roles.is_test(self._code, member):
                self.exports[f".{member.name}"] = [member.span]
                has_other_callers = self._is_helper_file or not is_test_class or self._is_override(member)
                self._add_helper(member, f"{block.name}.{member.name}", has_other_callers)

    def _tests_of(self, block: Block) -> list[Block]:
        """Its own, and those that it inherits in this file and does not drop with `test_x = None`."""
        tests = []
        for name, methods in self._classes.methods(block).items():
            for method in methods:
                is_dropped = method.scope is not block and bool(self._module.assignments(name, block))
                if roles.is_test(self._code, method) and not is_dropped:
                    tests.append(method)
        return [test for test in tests if not bindings.is_taken_away(self._module, test)]

    def _add_tests(self, block: Block, tests: list[Block], doubt: str) -> None:
        if len(self.entries) > MAX_TESTS:
            raise Unmeasurable(f"its classes have more than {MAX_TESTS:,} tests in all; split it or exclude it")
        inside = block.header[1]
        for test in tests:
            at = test.start if test.scope is block else inside
            self.entries.append(Entry(at, test.span, doubt + test.name if doubt else ""))
        for name, mention in self._classes.imported_bases(block).items():
            self._add_imported(inside, mention, name, f"{doubt}test" if doubt else "")

    def _is_collected(self, block: Block) -> bool:
        """A class with a base from another file may be a `TestCase`, whose name does not matter."""
        if self._classes.imported_bases(block):
            return True
        return block.name.startswith("Test") and "__init__" not in self._classes.methods(block)

    def _doubt(self, block: Block) -> str:
        """Empty for a class whose tests count as they stand. Else how their names start for `runner.collects`."""
        if self._is_test_file and self._is_collected(block):
            return ""
        if self._is_for_other_files(block) and block not in self._classes.subclassed:
            return ""
        return "." if self._classes.imported_bases(block) else f"{block.name}."

    def _is_for_other_files(self, block: Block) -> bool:
        """Whether it looks like a mixin or a base class."""
        if not self._is_helper_file:
            return _SHARED.search(block.name) is not None and not block.name.startswith("Test")
        file_name = self._module.path.rpartition("/")[2]
        return not self._is_collected(block) or _SHARED.search(f"{file_name} {block.name}") is not None

    def _is_override(self, method: Block) -> bool:
        """Whether a base class is likely to call it."""
        if f"self.{method.name}" in self._code.mentions:
            return True
        return self._code.mask.find(f"super().{method.name}(", *method.span) >= 0
