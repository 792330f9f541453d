"""With `tests = false`, what only `cargo test` compiles is out of scope."""

import pytest

from tests.languages.marks import assert_sites, counts, sites

UNWRAP = '[rules.pattern]\nlanguage = "rust"\npattern = "$X.unwrap()"\n'
SOURCE = """
    fn first() { a.unwrap(); }  <- match
    #[allow(dead_code)]
    #[cfg(test)]
    pub(crate) mod tests {
        const BRACE: char = '}';
        fn helper() { a.unwrap(); }
    }
    #[cfg(test)]
    mod elsewhere;
    fn after_a_declaration() { a.unwrap(); }  <- match
    #[cfg(all(unix, test, feature = "a"))] fn all() -> [u8; 2] { a.unwrap() }
    #[cfg(any(test, feature = "a"))] fn any() { a.unwrap(); }  <- match
    #[cfg(not(test))] fn not() { a.unwrap(); }  <- match
    #[cfg(not(any(not(test), unix)))] fn twice() { a.unwrap(); }
    #[cfg(feature = "test")] fn feature() { a.unwrap(); }  <- match
    #[cfg_attr(test, inline)] fn attribute() { a.unwrap(); }  <- match
    #[tokio::test] async fn runs() { a.unwrap(); }
    // #[cfg(test)]
    fn commented() { "#[cfg(test)] mod a {"; a.unwrap(); }  <- match
    fn field() -> Row { Row { #[cfg(test)] a: 1, b: { a.unwrap() } } }  <- match
    mod inner { #![cfg(test)] fn helper() { a.unwrap(); } }
    fn last() { a.unwrap(); }  <- match
"""
MODULE = "#[allow(clippy::a)]\nfn a() {}\n\n#[cfg(test)]\nmod tests {\n    #![allow(clippy::b)] // FIXME\n}\n"


def test_the_items_that_are_tests(repo):
    assert_sites(repo, UNWRAP + "tests = false\n", "a.rs", SOURCE)


def test_whole_files(repo):
    code = "fn a() { a.unwrap(); }\n"
    files = {"a.rs": f"//! Helpers.\n#![cfg(test)]\n{code}", "b/tests.rs": code, "c.rs": code}
    assert counts(repo, UNWRAP + "tests = false\n", files) == {"a.rs": 0, "c.rs": 1}


@pytest.mark.parametrize(
    ("rule", "with_tests", "without"),
    [
        ("[rules.line-cap]\n", 6, 2),
        ('[rules.line-cap]\ncount = "all"\n', 7, 3),
        ("[rules.suppressions]\n", 2, 1),
        ('[rules.text]\nregex = "FIXME"\n', 1, 0),
    ],
)
def test_every_kind_that_reads_rust(repo, rule, with_tests, without):
    assert counts(repo, rule, {"a.rs": MODULE})["a.rs"] == with_tests
    assert counts(repo, rule + "tests = false\n", {"a.rs": MODULE})["a.rs"] == without


def test_a_file_that_starts_with_a_test_is_still_measured(repo):
    files = {"a.rs": "#[cfg(test)]\nmod tests;\nfn a() {}\nfn b() {}\n"}
    assert sites(repo, "[rules.line-cap]\nmax = 1\ntests = false\n", files) == [(1, "lines")]


def test_code_that_leaves_the_tests_is_growth(repo):
    helper = "fn helper() { a.unwrap(); }\n"
    repo.adopt(UNWRAP + "tests = false\n", {"a.rs": f"#[cfg(test)]\n{helper}"})
    repo.write({"a.rs": f'#[cfg(any(test, feature = "a"))]\n{helper}'})
    assert repo.check().growth == ["a.rs:2"]
