"""A total over many files is taken from those that git's search picks. No way to hide a name from it may work."""

import pytest

from tests.support import ENV_VARS

FILLER = {f"filler/m{number}.py": "" for number in range(310)}
READ = "import os\nos.getenv('OLD')\n"
UNLISTED = {
    "plain": {"old.py": READ},
    "wide letters": {"old.py": READ.replace("getenv", "get\uff45nv")},
    "utf-7": {"old.py": "# coding: utf-7\n" + READ.replace("getenv", "get+AGU-nv")},
    "settings": {"old.py": "from pydantic_settings import BaseSettings\nclass S(BaseSettings):\n    old: int\n"},
    "script": {"old.mjs": "process.env.OLD;\n"},
    "component": {"Old.vue": "<script>process.env.OLD;</script>\n"},
    "odd name": {"-a [b]\n.py": READ},
}


def totals(result):
    return [(finding["key"], finding["current"], finding["allowed"]) for finding in result.findings("growth")]


@pytest.mark.parametrize("old", UNLISTED.values(), ids=UNLISTED)
def test_a_name_that_the_base_reads_elsewhere_is_not_new(repo, old):
    repo.adopt(ENV_VARS, FILLER)
    repo.land(old)
    repo.write({"new.py": READ})
    assert totals(repo.check()) == []
    repo.write({"new.py": READ + "os.getenv('NEW')\n"})
    assert totals(repo.check()) == [("NEW", 2, 1)]


def test_a_name_that_is_still_read_elsewhere_pays_for_no_other(repo):
    repo.adopt(ENV_VARS + 'prefix = "A_"\n', FILLER | {"a.py": "x = 'A_OLD'\n", "b.py": "y = 'A_OLD'\n"})
    repo.write({"a.py": "x = 'A_NEW'\n"})
    assert totals(repo.check()) == [("A_NEW", 2, 1)]


def test_the_index_is_searched_when_it_is_the_head(repo):
    repo.adopt(ENV_VARS, FILLER | {"old.py": READ})
    repo.write({"new.py": "import os\nos.getenv('NEW')\n"})
    repo.git("add", "new.py")
    repo.write({"old.py": ""})
    assert totals(repo.check("--staged")) == [("NEW", 2, 1)]


def test_a_file_that_only_left_the_index_still_counts(repo):
    repo.adopt(ENV_VARS, FILLER | {"old.py": READ})
    repo.git("rm", "--cached", "old.py")
    repo.git("config", "color.grep", "always")
    repo.write({"new.py": "import os\nos.getenv('NEW')\n"})
    assert totals(repo.check()) == [("NEW", 2, 1)]
