"""Exemptions after a formatter has wrapped their line."""

import pytest

from tests.languages.marks import assert_sites
from tests.support import CASTS, lines

RULE = '[rules.references]\nnames = ["sleep"]\n'
SOURCES = {
    "a.py": """
        sleep(
            ")"
        )  # ALLOW
        # ALLOW
        result = retry(
            first,
            sleep(1),
        )
        sleep(2)                        <- sleep
        retry(
            sleep(3)
        ).then(
            done
        )  # ALLOW
        sleep(
            4,  # ALLOW
        )
        steps = [
            sleep(5),  # ALLOW
            other(),  # ALLOW
            sleep(6),                   <- sleep
        ]
        retry(sleep(7),  # ALLOW
              sleep(8))                 <- sleep
        # ALLOW
        def f(
            a,
        ):
            sleep(9)                    <- sleep
    """,
    "a.ts": """
        sleep(() => {
          sleep(1);                     <- sleep
        }); // ALLOW
        // ALLOW
        it("waits", async () => {
          sleep(2);                     <- sleep
        });
        // ALLOW
        function f() {
          sleep(3);                     <- sleep
        } // ALLOW
        // ALLOW
        const timer =
          sleep(4);
        // ALLOW
        configure({
          wait: sleep(5),
          later() {
            sleep(6);                   <- sleep
          },
        });
        sleep(7)
          .then(done); // ALLOW
        if (sleep(8)) {                 <- sleep
          other(); // ALLOW
        }
    """,
}


@pytest.mark.parametrize("path", SOURCES)
def test_allow_follows_brackets_but_enters_no_body(repo, path):
    assert_sites(repo, RULE, path, SOURCES[path].replace("ALLOW", "ratchet: allow[references] why"))


def test_a_long_table_is_not_one_line(repo):
    table = "".join(f"    {line},\n" for line in lines(40).splitlines())
    source = f"# ratchet: allow[references] why\ndict(\n    a=sleep(1),  <- sleep\n{table})\n"
    assert_sites(repo, RULE, "a.py", source)


def test_safety_keeps_to_its_line(repo):
    assert_sites(repo, CASTS, "a.ts", "// SAFETY: checked\nuse(\n  row as Size,  <- cast\n);\n")
