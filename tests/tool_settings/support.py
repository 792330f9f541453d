"""A branch that edits settings, and what the guard says of it."""

RULE = "[rules.tool-settings]\n"
CODE = {
    "shop/__init__.py": "",
    "shop/cart.py": "def total(cart):\n    return sum(cart)\n",
    "shop/old/__init__.py": "",
    "shop/old/tax.py": "RATE = 19\n",
    "tests/test_cart.py": "def test_total():\n    assert True\n",
    "tests/slow/test_load.py": "def test_load():\n    assert 1\n",
}


def said(repo, before, after):
    """`path:line key` of each finding, with a `?` before that of a notice."""
    repo.adopt(None, {"ratchet.toml": RULE, **CODE, **before})
    repo.write(after)
    result = repo.check()
    found = [
        f"{'' if finding['code'] == 'growth' else '? '}{finding['path']}:{finding['line']} {finding['key']}"
        for finding in result.findings()
    ]
    assert result.status == any(not line.startswith("?") for line in found), result
    return sorted(found)


def edit(path, before, after):
    return {path: before}, {path: after}


def add(path, before, more):
    return edit(path, before, before + more)
