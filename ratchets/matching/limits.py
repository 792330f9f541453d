"""How large a JSON, TOML or YAML document may be."""

from ratchets.errors import PastLimit

MAX_DEPTH, MAX_VALUES = 100, 2_000_000
TOO_LARGE = f"it nests more than {MAX_DEPTH} deep or has more than {MAX_VALUES:,} values; exclude it"


class ValueCount:
    """The values of one file. YAML's aliases can make a small file stand for an endless one."""

    def __init__(self) -> None:
        self._count = 0

    def add(self, values: int, depth: int) -> None:
        self._count += values
        if self._count > MAX_VALUES or depth > MAX_DEPTH:
            raise PastLimit(TOO_LARGE)
