"""Which definitions a runner still finds once the file has been imported."""

from ratchets.languages.python.assertions.blocks import Block
from ratchets.languages.python.assertions.module import Module
from ratchets.languages.testing.outcomes import truth


def bound(module: Module, scope: Block) -> list[Block]:
    """The definitions of a scope that still have their names at its end."""
    named = module.definitions.get(scope, {})
    return [block for blocks in named.values() for block in blocks if not is_taken_away(module, block)]


def is_taken_away(module: Module, block: Block) -> bool:
    """By `test_x.__test__ = False`, `test_x = None` or `del test_x`."""
    flags = module.assignments(f"{block.name}.__test__", block.scope)
    if flags and truth(module.code, flags[-1]) is False:
        return True
    if len(module.code.places(block.name)) == 1 or not block.name.lower().startswith("test"):
        return False
    return _is_reassigned(module, block) or _is_deleted(module, block)


def is_switched_off(module: Module, scopes: list[Block]) -> bool:
    """By the first of these scopes that sets `__test__`."""
    for scope in scopes:
        if values := module.assignments("__test__", scope):
            return truth(module.code, values[-1]) is False
    return False


def _is_reassigned(module: Module, block: Block) -> bool:
    """`test_x = wrap(test_x)` keeps the test."""
    later = [value for value in module.assignments(block.name, block.scope) if value[0] > block.end]
    return any(block.name not in module.code.masked(value) for value in later)


def _is_deleted(module: Module, block: Block) -> bool:
    return (block.name, block.scope) in module.deleted
