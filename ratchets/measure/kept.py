"""Files that stay in memory after their scan, lexed, for the questions that the comparison has about them."""

from ratchets.languages.source import Source

_MOST_BYTES = 6_000_000


class KeptSources:
    """No scan may use one again: whoever asks for it may make it `lenient`."""

    def __init__(self) -> None:
        self._by_version: dict[str, Source] = {}
        self._size = 0

    def add(self, blob_id: str, source: Source) -> None:
        if self._size + source.size <= _MOST_BYTES:
            self._by_version[blob_id + source.path] = source
            self._size += source.size

    def get(self, version: str) -> Source | None:
        return self._by_version.get(version)
