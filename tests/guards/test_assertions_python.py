"""Which assertions of a Python file count. Each `x` after `<-` is one run of an assertion on that line."""

import pytest

from tests.languages.marks import marked, sites

FILES = {
    "forms": """
        import pytest as pt
        from pytest import raises as fails
        from typing import assert_type
        def test_all(self, mock):
            assert a, "why"                                 <- x
            if a: assert b; assert c                        <- x x
            self.assertEqual(a, 1)                          <- x
            self.assertNumQueries(1)                        <- x
            with pt.warns(Old), fails(Error): ...           <- x x
            mock.send.assert_called_once_with(1)            <- x
            mock().assert_not_called()                      <- x
            mock.assert_called_once
            np.testing.assert_allclose(a, b)                <- x
            if a != b: pt.fail("differs")                   <- x
            if a != c: raise AssertionError(c)              <- x
            text = "assert a"  # assert a
            assertions(a)
        def never_called():
            assert_type(a, int)                             <- x
            assert a
    """,
    "cannot fail": """
        def test_settled(self):
            assert True
            assert 1, why
            assert not False
            assert "text"
            assert f"{a} is wrong"
            assert (a == b, "why")
            assert [a]
            assert (n > 0 for n in a)
            assert lambda: a
            assert a == a
            assert a.b[0] is a.b[0], "why"
            assert 1 + 1 == 2
            assert a == 3 or True
            assert True or a
            assert (a
                    or 1)
            assert a or not a
            assert len(a) >= 0
            assert isinstance(a, object)
            self.assertTrue(True)
            self.assertTrue(a or True, "why")
            self.assertFalse(False)
            self.assertEqual(a, a)
            self.assertEqual(1, 1)
            self.assertIsNone(None)
            self.assertIn(1, [1])
            self.assertGreaterEqual(len(a), 0)
        def test_near_misses(self):
            assert (a == b), "why"                          <- x
            assert (a)                                      <- x
            assert [n for n in a]                           <- x
            assert [*a]                                     <- x
            assert a() == a()                               <- x
            assert a != a                                   <- x
            assert a == "a"                                 <- x
            assert a["x"] == a["y"]                         <- x
            assert a and True                               <- x
            assert (a or True) == b                         <- x
            assert a if b else c or True                    <- x
            assert f(a or True)                             <- x
            assert "text" in a                              <- x
            assert len(a) > 0                               <- x
            assert False                                    <- x
            self.assertNotEqual(a, a)                       <- x
    """,
    "stops": """
        import pytest, unittest
        def test_return():
            assert a                                        <- x
            return
            assert b
        def test_nested_return():
            with open(a):
                if True:
                    return None
            assert b
        def test_conditional(self):
            if slow: return
            if windows:
                pytest.skip("paths")
            for item in items:
                if item: continue
                assert item                                 <- x
            with pytest.raises(Error):                      <- x
                raise Error
            return self.assertTrue(a)                       <- x
        def test_skips():
            pytest.skip("later")
            assert a
        def test_skip_test(self):
            self.skipTest("later"); assert a
        def test_raises_skip():
            raise unittest.SkipTest
            assert a
        def test_branches():
            if False:
                assert a
            elif b and 0:
                assert b
            else:
                assert c                                    <- x
            while 0:
                assert d
            for item in []:
                assert item
            if True:
                pass
            else:
                assert e
    """,
    "swallowed": """
        def test_swallowed():
            try:
                assert a
            except AssertionError:
                pass
            try:
                assert a
            except (KeyError, Exception) as error:
                print(error)
            try: assert a
            except: pass
            with contextlib.suppress(AssertionError):
                assert a
        def test_not_swallowed():
            try:
                assert a                                    <- x
            except KeyError:
                pass
            try:
                assert a                                    <- x
            except AssertionError:
                dump()
                raise
            try:
                assert a                                    <- x
            except Exception as error:
                errors.put(error)
            try:
                assert a                                    <- x
            finally:
                close()
            with suppress(OSError):
                assert a                                    <- x
            for attempt in attempts:
                try:
                    assert a                                <- x
                    break
                except AssertionError:
                    sleep(1)
    """,
    "marks": """
        import pytest
        from unittest import skip as off, skipUnless
        later = pytest.mark.skip(reason="later")
        @later
        def test_a(): assert a
        @off("later")
        def test_b(): assert a
        @pytest.mark.skipif(True or windows, reason="later")
        def test_c(): assert a
        @skipUnless(False, "later")
        def test_d(): assert a
        @pytest.mark.xfail(
            reason="later",
        )
        def test_e(): assert a
        @pytest.mark.parametrize("a", [])
        def test_f(a): assert a
        @pytest.mark.xfail(windows, reason="paths")
        def test_g(): assert a                              <- x
        class TestMarked:
            pytestmark = [pytest.mark.slow, later]
            def test_a(self): assert a
        class TestPrepared:
            def test_a(self): assert a
            @pytest.fixture(autouse=True)
            def prepare(self):
                pytest.skip("later")
    """,
    "collection": """
        def _test_a(): assert a
        def check_b(): assert a
        def test_twice(): assert a
        def test_twice(): assert b                          <- x
        def test_unbound(): assert a
        test_unbound = None
        def test_deleted(): assert a
        del test_deleted
        def test_off(): assert a
        test_off.__test__ = False
        def test_wrapped(): assert a                        <- x
        test_wrapped = slow(test_wrapped)
        @pytest.fixture
        def test_fixture(): assert a
        def test_outer():
            def test_inner(): assert a
            @app.get("/")
            def index(): assert a                           <- x
        if windows:
            def test_path(): assert a                       <- x
        else:
            def test_path(): assert b                       <- x
        if __name__ == "__main__":
            def test_script(): assert a
        class CartTests:
            def test_a(self): assert a
        class TestOff:
            __test__ = False
            def test_a(self): assert a
        class TestBuilt:
            def __init__(self): ...
            def test_a(self): assert a
        class AnyName(TestCase):
            def tearDown(self): assert a                    <- x
            def doClassCleanups(cls):
                super().doClassCleanups()
                assert a                                    <- x
            def test_a(self): assert a                      <- x
            def skip_test_b(self): assert a
        class FakeServer:
            def send(self, data): assert data               <- x
    """,
    "helpers and tables": """
        ROWS = [1, 2, 3]
        def check(cart):
            assert cart.total
            assert cart.tax
        def again(cart):
            again(cart)
            check(cart)
        @pytest.fixture
        def cart():
            assert ready
        def test_calls():
            check(one)                                      <- x x
            again(two)                                      <- x x
        def test_fixture(cart):                             <- x
            use(cart)
        @pytest.mark.parametrize("a", [1, 2, 2, pytest.param(3, marks=pytest.mark.skip)])
        def test_rows(a):
            assert a                                        <- x x
        def test_loop():
            for row in ROWS:
                assert row                                  <- x x x
            seen = []
            for row in seen:
                assert row                                  <- x
        class Cases:
            def test_a(self): assert a                      <- x x
            def test_b(self): self.verify()                 <- x
            def verify(self): assert b
        class TestOne(Cases): pass
        class TestTwo(Cases):
            test_b = None
        class SharedMixin:
            def test_a(self): assert a                      <- x
    """,
    "module off": """
        __test__ = False
        def test_a(): assert a
    """,
    "module skipped": """
        import pytest
        def test_a(): assert a
        pytest.skip("later", allow_module_level=True)
    """,
    "module marked": """
        import pytest
        def test_a(): assert a
        pytestmark = pytest.mark.skip
    """,
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("windows", [False, True])
def test_counted_lines(repo, name, windows):
    text, expected = marked(FILES[name])
    if windows:
        text = "\ufeff" + text.replace("\n", "\r\n").replace("    ", "\t").rstrip()
    found = sites(repo, "[rules.test-assertions]\n", {"test_a.py": text})
    assert [line for line, _ in found] == [line for line, _ in expected]
