"""Settings that are a test's data."""

import re

_FIXTURES = re.compile(r"(?:^|[/-])(?:fixtures?|__fixtures__)/")


def is_fixture(folder: str) -> bool:
    """Its settings are passed over only where a run from a folder above takes no notice of them."""
    return bool(_FIXTURES.search(folder))
