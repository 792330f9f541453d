"""Which way of an option is the laxer one. Each tool has a table of these."""

from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase

from ratchets.tool_settings.model import Setting, condition, exemption, flag, maximum, minimum, unknown
from ratchets.tool_settings.python.options import COMMAS_OR_LINES, Option, Options

NO_LIMIT = float("inf")


class Meaning:
    """Of an option whose effect cannot be told."""

    rules: tuple[str, ...] = ()

    def under(self, rules: str) -> "Meaning":
        """It has an effect only while one of these rules is on."""
        self.rules = tuple(rules.split())
        return self

    def settings(self, name: str, option: Option | None) -> Iterator[Setting]:
        if option:
            value = sorted(option.items()) if option.boolean is None else option.boolean
            yield unknown(name, value, option.place)


class Strict(Meaning):
    """A flag that is stricter when true."""

    def __init__(self, default: bool = False) -> None:
        self.default = default

    def settings(self, name: str, option: Option | None) -> Iterator[Setting]:
        if option and option.boolean is not None:
            yield flag(name, option.boolean, option.place)
        else:
            yield flag(name, self.default, None)


class Lax(Strict):
    """A flag that is laxer when true."""

    def settings(self, name: str, option: Option | None) -> Iterator[Setting]:
        for written in super().settings(name, option):
            yield exemption(f"what {name} allows", written.place, 1 if written.strictness else 0)


class AtMost(Meaning):
    """A threshold that is laxer when higher. A negative one is none."""

    def __init__(self, default: float = NO_LIMIT) -> None:
        self.default = default

    def settings(self, name: str, option: Option | None) -> Iterator[Setting]:
        value, place = self.default, None
        if option and option.number is not None:
            value, place = option.number, option.place
        if value < 0 or value == NO_LIMIT:
            yield maximum(name, NO_LIMIT, place, "no limit")
        else:
            yield maximum(name, value, place)


class AtLeast(Meaning):
    """A threshold that is laxer when lower."""

    def __init__(self, default: float = 0) -> None:
        self.default = default

    def settings(self, name: str, option: Option | None) -> Iterator[Setting]:
        if option and option.number is not None:
            yield minimum(name, option.number, option.place)
        else:
            yield minimum(name, self.default, None)


class Ranked(Meaning):
    """A choice of words, given from the laxest to the strictest."""

    def __init__(self, order: str, default: str) -> None:
        self.order, self.default = order.split(), default

    def settings(self, name: str, option: Option | None) -> Iterator[Setting]:
        if option and option.word in self.order:
            yield minimum(name, self.order.index(option.word), option.place, option.word)
        else:
            yield minimum(name, self.order.index(self.default), None, self.default)


class Allows(Meaning):
    """A list that is laxer when longer. Several options may feed one list, which then has a `label`."""

    def __init__(self, default: str = "", label: str = "", separator: str = COMMAS_OR_LINES) -> None:
        self.default, self.label, self.separator = default.split(), label, separator

    def settings(self, name: str, option: Option | None) -> Iterator[Setting]:
        entries = option.entries(self.separator) if option else dict.fromkeys(self.default)
        for item, place in entries.items():
            yield exemption(f"{item} ({self.label or name})", place)


class Demands(Allows):
    """A list, or the keys of a table, that is laxer when shorter."""

    def settings(self, name: str, option: Option | None) -> Iterator[Setting]:
        if option and isinstance(option.value, dict):
            option = option._replace(value=list(option.value))
        for entry in super().settings(name, option):
            yield flag(entry.name, True, entry.place)


def interpret(
    options: Options, meanings: Mapping[str, Meaning], silent: str, is_on: Callable[[str], bool] = bool
) -> Iterator[Setting]:
    """`silent` has the patterns of the options that are read elsewhere or have no bearing. Any other is unknown."""
    for name, meaning in meanings.items():
        if not meaning.rules:
            yield from meaning.settings(name, options.get(name))
        elif any(map(is_on, meaning.rules)):
            yield condition(name)
            yield from (setting._replace(requires=name) for setting in meaning.settings(name, options.get(name)))
    patterns = silent.split()
    for name, option in options.items():
        if name not in meanings and not any(fnmatchcase(name, pattern) for pattern in patterns):
            yield from Meaning().settings(name, option)
