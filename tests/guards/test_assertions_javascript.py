"""Which assertions of a JavaScript file count. Each `x` after `<-` is one run of an assertion on that line."""

import pytest

from tests.languages.marks import marked, sites

FILES = {
    "forms": """
        import strict, { equal as eq } from "node:assert/strict";
        it("all", async (t) => {
          expect(a).toEqual(expect.any(Number));            <- x
          await expect.element(a).toBeVisible();            <- x
          expect.soft(a).toBe(1);                           <- x
          await expect                                      <- x
            .poll(() => a)
            .toBe(1);
          expect(a).to.be.true;                             <- x
          a.should.equal(1);                                <- x
          cy.get("a").should("exist");                      <- x
          await request(app).get("/").expect(200);          <- x
          expectTypeOf<A<B>>().toEqualTypeOf<C>();          <- x
          assertType<number>(1);                            <- x
          strict.ok(a); eq(a, 1);                           <- x x
          t.assert.strictEqual(a, 1); t.deepEqual(a, b);    <- x x
          sinon.assert.calledOnce(spy);                     <- x
          expect.assertions(2); t.plan(2); t.pass();
          expect(a); expect(a).toBeTruthy; expect(a).not;
          log("expect(a).toBe(1)"); // expect(a).toBe(1)
        });
        class Page {
          async expectLoaded() {}
        }
    """,
    "cannot fail": """
        it("settled", () => {
          expect(true).toBe(true);
          expect(1 + 1).toEqual(2);
          expect("a").toBeDefined();
          expect(a.b).toBe(a.b);
          expect(a === 1 || true).toBe(true);
          expect(a || true).toBeTruthy();
          expect(a.length).toBeGreaterThanOrEqual(0);
          assert(true);
          assert.ok(a || 1);
          assert.strictEqual(a, a);
          assert.equal(1, 1);
        });
        it("near misses", () => {
          expect(200).toBe(a);                              <- x
          expect(a()).toBe(a());                            <- x
          expect(a).not.toBe(a);                            <- x
          expect(a || true).toBe(b);                        <- x
          expect(`${a}`).toBe("1");                         <- x
          assert(a && true);                                <- x
        });
    """,
    "stops": """
        it("returns", () => {
          expect(a).toBe(1)                                 <- x
          return
          expect(b).toBe(1)
        });
        it("a", () => { if (true) return; expect(a).toBe(1); });
        it("b", () => { if (1) { return done(); } expect(a).toBe(1); });
        it("c", () => { if (false) expect(a).toBe(1); else expect(b).toBe(1); });   <- x
        it("d", () => { pending("later"); expect(a).toBe(1); });
        it("e", function () { this.skip(); expect(a).toBe(1); });
        it("f", (run) => { run.skip(); expect(a).toBe(1); });
        it("g", ({ skip }) => { skip(); expect(a).toBe(1); });
        it("h", (t) => { return t.skip("later"); assert(a); });
        test("playwright", () => { test.fail(); expect(a).toBe(1); });
        it("i", () => { for (const a of []) expect(a).toBe(1); });
        it("conditional", function (t) {
          if (slow) return;
          if (slow)
            return
          if (windows) { this.skip(); }
          test.skip(windows, "paths");
          query.skip(5);
          switch (a) {
            case 1: log(); break;
            default: expect(a).toBe(2);                     <- x
          }
          return load()
            .then((b) => expect(b).toBe(1));                <- x
        });
        describe("hook", () => {
          it("a", () => { expect(a).toBe(1); });
          before(function () { this.skip(); });
        });
        const later = it.skip;
        later("a", () => { expect(a).toBe(1); });
        it.each([])("none", () => { expect(a).toBe(1); });
        it.runIf(false)("never", () => { expect(a).toBe(1); });
        it("slow", () => { expect(a).toBe(1); }).timeout(9);    <- x
    """,
    "swallowed": """
        it("swallowed", async () => {
          try { expect(a).toBe(1); } catch {}
          try { expect(a).toBe(1); } catch (error) { console.log(error); }
          await load().then((a) => expect(a).toBe(1)).catch(() => {});
          await expect(a).resolves.toBe(1).catch(() => {});
        });
        it("not swallowed", async (done) => {
          try { expect(a).toBe(1); } catch (error) { done(error); }     <- x
          try { expect(a).toBe(1); } catch { throw new Error(); }       <- x
          try { expect(a).toBe(1); } finally { close(); }               <- x
          try { load(); assert.fail(); } catch (e) { assert(e.code); }  <- x
          load().then((a) => expect(a).toBe(1)).catch(done);            <- x
        });
    """,
    "only": """
        describe("one", () => {
          afterEach(() => { expect(a).toBe(1); });          <- x
          it.only("a", () => { expect(a).toBe(1); });       <- x
          it("b", () => { expect(a).toBe(1); });
        });
        fdescribe("two", () => {
          it("a", () => { expect(a).toBe(1); });            <- x
        });
        describe("three", () => {
          it("a", () => { expect(a).toBe(1); });
        });
    """,
    "helpers and tables": """
        const Title = () => <h1>Shop</h1>
        function check(cart: Cart): { ok: boolean } {
          expect(cart.total).toBe(1);
          expect(cart.tax).toBe(0);
        }
        const unused = async () => {
          it("a", () => { expect(a).toBe(1); });
        };
        const rows = [1, 2, 3] as const;
        it("calls", function named() {
          check(one);                                       <- x x
          const listen = (a) => expect(a).toBe(1)
          bus.on("a", listen);                              <- x
          bus.off("a", listen);
        });
        it("shadows", () => {
          const check = () => {};
          check(one);
        });
        it.each(rows)("rows", (a) => { expect(a).toBe(1); });       <- x x x
        it.each`
          a
          ${1}
          ${2}
        `("table", ({ a }) => { expect(a).toBe(1); });              <- x x
        ["a", "b"].forEach((a) => it(a, () => assert(a)));          <- x x
    """,
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("windows", [False, True])
def test_counted_lines(repo, name, windows):
    text, expected = marked(FILES[name])
    if windows:
        text = "\ufeff" + text.replace("\n", "\r\n").rstrip()
    found = sites(repo, "[rules.test-assertions]\n", {"a.test.tsx" if "<h1>" in text else "a.test.ts": text})
    assert [line for line, _ in found] == [line for line, _ in expected]
