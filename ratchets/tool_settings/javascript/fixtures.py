"""Settings that are a test's data."""

import re

_FIXTURES = re.compile(r"(?:^|[/-])(?:fixtures?|__fixtures__)/")


def is_fixture(folder: str) -> bool:
    """Only for tools whose run from a folder above takes no notice of the settings in this one."""
    return bool(_FIXTURES.search(folder))
