import pytest

from tests.languages.marks import assert_suppressions, sites
from tests.support import SUPPRESSIONS

FORMS = {
    "noqa with codes": """
        a = 1  # noqa: E501                         <- noqa:E501
        a = 1  # NOQA:E501,F401 W291 too long       <- noqa:E501 noqa:F401 noqa:W291
        a = 1  #noqa : E501                         <- noqa:E501
        a = 1  # why # noqa: E501, E501             <- noqa:E501
        a = 1  # noqa: F4                           <- noqa:F4
        a = 1  # noqa: F401 py3 only                <- noqa:F401
    """,
    "noqa that flake8 or ruff reads as blanket": """
        a = 1  # noqa                   <- noqa
        a = 1  #noqa because            <- noqa
        a = 1  # noqa E501              <- noqa
        a = 1  # noqa : E501            <- noqa
        a = 1  # noqa:                  <- noqa
        a = 1  # noqa:  E501            <- noqa
        a = 1  # noqa[E501]             <- noqa
        a = 1  # noqa: line-too-long    <- noqa
        a = 1  # noqable                <- noqa
    """,
    "noqa that nothing reads": """
        a = 1  #noqa:
        a = 1  # noqa: e501
        a = 1  #noqable
        a = 1  # see noqa
        a = "# noqa"
        a = f"{a!r:#>10} # noqa"
        a = 1  # ruff: noqa
        a = 1  # flake8: noqa
    """,
    "noqa for the file": """
        a = 1
        # ruff: noqa                <- noqa-file
        # ruff: noqa: E501, F401    <- noqa-file:E501 noqa-file:F401
        if a:
            # flake8: noqa: E501    <- noqa-file
            # FLAKE8=NOQA           <- noqa-file
            # RUFF: noqa
            pass
    """,
    "ruff's brackets": """
        a = 1  # ruff: ignore[E501, F401,]  <- noqa:E501 noqa:F401
        # ruff: ignore [unused-import]      <- noqa:unused-import
        # ruff: file-ignore[E501]           <- noqa-file:E501
        # ruff: disable[E501, W291]         <- noqa-file:E501 noqa-file:W291
        # ruff: enable[E501]
        # ruff: disable[F401, F841]         <- noqa-block:F401 noqa-block:F841
        # ruff: enable[F401,F841]
        a = 1  # ruff: ignore
        a = 1  # ruff: ignore[]
        a = 1  # ruff: ignore[ALL, F]
        a = 1  # ruff: disable[E501]
    """,
    "type checkers": """
        a = 1  # type: ignore[arg-type, misc]  # why    <- type-ignore:arg-type type-ignore:misc
        a = 1  #type:ignore                             <- type-ignore
        a = 1  # type: ignore[]                         <- type-ignore
        a = 1  # noqa: E501 # type: ignore              <- noqa:E501 type-ignore
        a = 1  # mypy: ignore[misc]                     <- type-ignore:misc
        a = 1  # pyright: ignore[reportX]               <- pyright:reportX
        a = 1  # pyright: ignore                        <- pyright
        a = 1  # ty: ignore[invalid-assignment]         <- ty:invalid-assignment
        a = 1  # type: ignore[ty:invalid-assignment]    <- type-ignore:ty:invalid-assignment
        # pyrefly: ignore                               <- pyrefly
        a = 1  # type: ignored
        a = 1  # pyre-fixme[9]
        # pyrefly: ignore-errors
    """,
    "type checkers, for the file": """
        # type: ignore[misc]                                <- type-ignore-file
        # ty: ignore[unresolved-import]                     <- ty-file:unresolved-import
        # pyrefly: ignore-errors                            <- pyrefly-file
        a = 1
        # mypy: ignore-errors                               <- type-ignore-file
        # mypy: strict, ignore_errors=True                  <- type-ignore-file
        # mypy: ignore-errors=False
        # mypy: disable-error-code="misc, override"         <- type-ignore-file:misc type-ignore-file:override
        # pyright: basic, reportA=false, reportB=none   <- pyright-file:basic pyright-file:reportA pyright-file:reportB
        a = 1  # mypy: ignore-errors
    """,
    "relaxed type checkers": """
        "A module."
        # pyrefly: ignore-errors                    <- pyrefly-file
        # type: ignore-errors                       <- pyrefly-file
        a = 1  # pyright: reportA=false             <- pyright-file:reportA
        # type: ignore-errors
        # pyright: standard, reportB = warning      <- pyright-file:standard pyright-file:reportB:warning
        # pyright: strict, reportC=error, reportD=true
        # pyright: basic checks are enough
        # mypy: allow-untyped-defs                  <- type-ignore-file:allow-untyped-defs
        # mypy: Disallow_Untyped_Defs = False       <- type-ignore-file:allow-untyped-defs
        # mypy: strict-optional=0                   <- type-ignore-file:no-strict-optional
        # mypy: no-ignore-errors=False              <- type-ignore-file
        # mypy: always-false=DEBUG                  <- type-ignore-file:always-false:DEBUG
        # mypy: strict, warn-unreachable, disallow-any-generics, no-implicit-optional, allow-untyped-defs=no
    """,
    "no_type_check": """
        from typing import no_type_check as unchecked
        @typing.no_type_check       <- type-ignore-block:no-type-check
        def f():
            @unchecked  # why       <- type-ignore-block:no-type-check
            def g(): ...
        @no_type_check_decorator
        def h():
            return '''
        @no_type_check
        '''
    """,
    "pylint's lists": """
        a = 1  # pylint: disable=[a-b], "c-d" (w0123)       <- pylint:a-b pylint:c-d pylint:w0123
        a = 1  # pylint: enable=a-b disable=c-d for imports <- pylint pylint:c-d
        a = 1  # pylint: disable=a-b as I said              <- pylint:a-b
        a = 1  # pylint: disable=a-b all                    <- pylint-file
        # pylint: disable-next=all                          <- pylint
        # pylint: disable=all                               <- pylint-file
        # pylint: enable=all
        # pylint: disable=e-f                               <- pylint-file:e-f
        a = 1  # pylint: enable=e-f
    """,
    "pylint": """
        a = 1  # why; pylint:disable = invalid-name, C0103; old  <- pylint:invalid-name pylint:C0103
        a = 1  # pylint: disable-msg=W0611      <- pylint:W0611
        # pylint: disable-next=no-member        <- pylint:no-member
        a = 1  # pylint: disable=fixme no-member for now  <- pylint:fixme pylint:no-member
        a = 1  # pylint: disable=all            <- pylint-file
        a = 1  # pylint: disable=W,no-member    <- pylint pylint:no-member
        a = 1  # pylint: disable=variables      <- pylint
        # pylint: disable=a-b,c-d               <- pylint-block:a-b pylint-file:c-d
        # pylint: enable=a-b
        def f():
            # pylint: disable=e-f               <- pylint-block:e-f
            pass  # pylint: skip-file           <- pylint-file
        # pylint: disable
    """,
    "bandit and semgrep": """
        a = 1  # nosec B101, B602       <- nosec:B101 nosec:B602
        a = 1  #nosec: assert_used      <- nosec:assert_used
        a = 1  # nosec                  <- nosec
        a = 1  # nosec because safe     <- nosec
        a = 1  # nosec B999             <- nosec
        a = 1  # nosecurity             <- nosec
        a = 1  # nosec B101,because     <- nosec
        a = 1  # NOSEC
        #nosemgrep                      <- semgrep
        a = 1  #nosemgrep
        a = 1  # nosemgrep: a.b, c      <- semgrep:a.b semgrep:c
        a = 1  # NOSEM                  <- semgrep
    """,
    "forms without rule names": """
        a = 1  # pragma: no cover           <- coverage:no-cover
        a = 1  #PRAGMA NOBRANCH             <- coverage:no-branch
        a = 1  # noqa: E501 # fmt:skip      <- noqa:E501 fmt:skip
        a = 1  # fmt: skip because
        a = 1  # fmt: off                   <- fmt:skip
        # fmt: off # why                    <- fmt-block:off
        # fmt: on
        # yapf: disable                     <- fmt-file:off
        import a  # why isort:skip          <- isort:skip
        # isort: off                        <- isort-block:off
        # isort: on
        # isort:off
        # ruff: isort: skip_file            <- isort-file:skip
        a = 1  # ratchet: allow[a, b] why   <- ratchet:a ratchet:b
    """,
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(repo, form):
    assert_suppressions(repo, "a.py", FORMS[form])


def test_surprising_blanket_says_why(repo):
    repo.adopt(SUPPRESSIONS, {"a.py": "a = 1\n"})
    repo.write({"a.py": "a = 1  # noqa E501\n"})
    (finding,) = repo.check().findings("growth")
    assert "codes count only in the form `# noqa: E501`" in finding["message"]


def test_only_covers_the_wider_forms_of_a_key(repo):
    source = "# ruff: noqa: E501\na = 1  # noqa: E501, F401\nb = 1  # type: ignore[misc]\n"
    found = sites(repo, '[rules.suppressions]\nonly = ["noqa:E*"]\n', {"a.py": source})
    assert found == [(1, "noqa-file:E501"), (2, "noqa:E501")]


@pytest.mark.parametrize(
    ("only", "comment", "key"),
    [
        ("eslint:max-lines", "/* oxlint-disable eslint/max-lines */", "eslint-file:max-lines"),
        ("eslint:max-lines", "/* eslint max-lines: [2, 900] */", "eslint-file:max-lines:max=900"),
        ("eslint:@typescript-eslint/no-any", "// oxlint-disable-line typescript/no-any", "eslint:typescript/no-any"),
        ("eslint:react/*", "// eslint-disable-line vue/no-any", None),
    ],
)
def test_only_covers_other_spellings_of_a_rule(repo, only, comment, key):
    found = sites(repo, f'[rules.suppressions]\nonly = ["{only}"]\n', {"a.js": f"{comment}\n"})
    assert found == ([(1, key)] if key else [])


def test_some_tools_obey_a_docstring(repo):
    source = '''
        """A module.

        # isort: skip_file      <- isort-file:skip
        # flake8: noqa          <- noqa-file
        # mypy: ignore-errors   <- type-ignore-file
        Never write # flake8: noqa
        # ruff: noqa
        """
        HINT = "# isort: skip_file"
        TEMPLATE = """
        # flake8: noqa
        """
    '''
    assert_suppressions(repo, "a.py", source)
