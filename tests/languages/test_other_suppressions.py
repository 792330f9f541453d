import pytest

from tests.languages.marks import assert_suppressions
from tests.support import SUPPRESSIONS

FORMS = {
    "eslint.js": """
        f(); // eslint-disable-line a, "b/c" -- why, really     <- eslint:a eslint:b/c
        /* eslint-disable-next-line @x/no-y */                  <- eslint:@x/no-y
        // oxlint-disable-next-line a b - why                   <- eslint:a eslint:b
        // eslint-disable-next-line -- why                      <- eslint
        /* eslint-disable a,                                    <- eslint-block:a eslint-file:b
           b */
        /* eslint-enable a */
        // eslint-disable                                       <- eslint-file
        /* eslint c: off, d: ["off"], e: 0, f: [2], g: error */ <- eslint-file:c eslint-file:d eslint-file:e
        /** eslint-disable */
        /* eslint-disable-line
           a */
        /// eslint-disable-line
        // eslint-disabled
        // see eslint-disable
        // eslint c: off
    """,
    "relaxed.js": """
        /* eslint a: "warn" b: [1] */                       <- eslint-file:a:warn eslint-file:b:warn
        /* eslint max-lines: ["error", 900] -- why */       <- eslint-file:max-lines:max=900
        /* eslint max-len: [2, {"code": 99, tab: 0}] */     <- eslint-file:max-len:max=99 eslint-file:max-len:tab:0
        /* eslint c: [2, {d: "], e: 0"}], f: 0 */           <- eslint-file:c:d:],e:0 eslint-file:f
        /* global $, g: off */                              <- eslint-file:no-undef:$
        /* globals h : writable */                          <- eslint-file:no-undef:h eslint-file:no-global-assign:h
        /* exported i */                                    <- eslint-file:no-unused-vars:i
        /* eslint curly: ["error", "all"] */
        // global j
        /* eslint is strict here */
    """,
    "unclosed.js": """
        /* eslint-disable */                <- eslint-file
        // eslint-enable
        /* oxlint-enable */
        // oxlint-disable a                 <- eslint-file:a
        // oxlint-enable
        /* c8 ignore start */               <- coverage-file:ignore
        // c8 ignore stop
        /* node:coverage disable */         <- coverage-block:ignore
        /* node:coverage enable */
        // biome-ignore-start lint/a/b: why <- biome-file:lint/a/b
        // biome-ignore-end lint: why
    """,
    "newer.ts": """
        // @ts-nocheck, why         <- ts-file
        // @ts-nocheck-why
        //// @ts-ignore             <- ts:ignore
        // biome-ignorelint: why    <- biome
        // biome-ignored: why
    """,
    "closed.js": """
        /* eslint-disable */    <- eslint-block
        /* eslint-disable a */  <- eslint-block:a
        /* eslint-enable */
    """,
    "typescript.ts": """
        #!/usr/bin/env node
        // @TS-NOCHECK                      <- ts-file
        /* @ts-nocheck */
        f();
        // @ts-nocheck
        // @ts-ignore TS2322                <- ts:ignore
        /// @ts-expect-error: why           <- ts:expect-error
        /** @ts-ignoreX */                  <- ts:ignore
        /* why                              <- ts:ignore
         * @ts-ignore */
        /* @ts-ignore
         */
        // not @ts-ignore
    """,
    "biome.ts": """
        // biome-ignore-all lint/a/b: why               <- biome-file:lint/a/b
        f();
        // biome-ignore-all lint/a/b: too late
        // biome-ignore lint/a/b lint/c/d(x): why       <- biome:lint/a/b biome:lint/c/d
        /* biome-ignore format: why */                  <- biome:format
        // biome-ignore lint: why                       <- biome
        // biome-ignore lint/style: why                 <- biome
        // biome-ignore lint/a/b:
        /* biome-ignore lint/a/b: */
        // biome-ignore-start lint/a/b: why             <- biome-block:lint/a/b
        // biome-ignore-end lint/a/b: why
    """,
    "unnamed.js": """
        // prettier-ignore                  <- prettier:ignore
        // prettier-ignore because
        /** prettier-ignore */
        // prettier-ignore-start
        /* istanbul ignore else */          <- coverage:ignore
        /* v8 ignore next 3 */              <- coverage-block:ignore
        /* c8 ignore start */               <- coverage-block:ignore
        /* c8 ignore stop */
        /* node:coverage ignore next */     <- coverage:ignore
        // istanbul ignore file             <- coverage-file:ignore
        // istanbul ignore everything
    """,
    "hidden.tsx": """
        const a = "// @ts-ignore", b = `
        // @ts-ignore
        ${/* @ts-ignore */ c}`;                         <- ts:ignore
        const d = /[/*]\\// /* @ts-ignore */;           <- ts:ignore
        if (a) /"/.test(b); // @ts-ignore "             <- ts:ignore
        const e = (a + b) / 2; // @ts-ignore / 3        <- ts:ignore
        function f() {}
        /'/.test(a); // @ts-ignore '                    <- ts:ignore
        type G = <T>(x: T) => T; // @ts-ignore          <- ts:ignore
        const h = <List<"/*"> a="\\" /* @ts-ignore */>  <- ts:ignore
          // @ts-ignore isn't a comment here
          {/* @ts-ignore */}                            <- ts:ignore
        </List>;
    """,
    "a.go": """
        //nolint:lll                                <- nolint-file:lll
        package a
        var a = 1 //nolint:errcheck,gosec // why    <- nolint:errcheck nolint:gosec
        var b = 1 //nolint                          <- nolint
        var c = 1 // nolint:all                     <- nolint
        var d = 1 //nolintlint
        //lint:ignore SA1019,U1000 why              <- staticcheck:SA1019 staticcheck:U1000
        //lint:file-ignore U1000 why                <- staticcheck-file:U1000
        //lint:ignore SA1019
        var e = 1 // #nosec G101 G102 -- why        <- nosec:G101 nosec:G102
        var f = '"' /* #nosec */                    <- nosec
        var g = `
        //nolint`
    """,
    "a.rs": """
        #![allow(dead_code)]                                    <- allow-file:dead_code
        #[expect(unused, clippy::todo, reason = "a, (b)")]      <- allow allow:clippy::todo
        fn a<'a>(b: &'a str) -> char { '"' }
        #[cfg_attr(test, allow(warnings))]                      <- allow
        #[rustfmt::skip]                                        <- fmt:skip
        mod c { #![allow(unused_mut)] }                         <- allow-block:unused_mut
        #[deny(unused)]
        /* /* nested */ #[allow(unused)] */
        const D: &str = r#"" #[allow(unused)]"#;
    """,
    "A.java": """
        @SuppressWarnings({"unchecked", "PMD.Short"})   <- suppress:unchecked suppress:PMD.Short
        class A {
          @java.lang.SuppressWarnings(value = "all")    <- suppress
          @SuppressFBWarnings(value = "NP", justification = "why")  <- suppress:NP
          int a; // NOPMD why                           <- pmd:nopmd
          int b; // NOSONAR                             <- sonar
          // CHECKSTYLE:OFF: MagicNumber                <- checkstyle-block:MagicNumber
          // CHECKSTYLE:ON: MagicNumber
          // CHECKSTYLE:OFF                             <- checkstyle-file
          String c = \"\"\"
            @SuppressWarnings("a") // NOPMD\"\"\";
        }
    """,
    "a.kt": """
        @file:Suppress("MagicNumber")               <- suppress-file:MagicNumber
        @Suppress("A", "ktlint:standard:b")         <- suppress:A suppress:ktlint:standard:b
        fun `it's`() = "${f("// ktlint-disable")}"
        import a.* // ktlint-disable no-wildcard    <- ktlint:no-wildcard
        /* ktlint-disable */                        <- ktlint-block
        /* ktlint-enable */
    """,
    "a.swift": """
        // swiftlint:disable a b - why          <- swiftlint-block:a swiftlint-file:b
        // swiftlint:enable a
        // swiftlint:disable:next force_cast    <- swiftlint:force_cast
        let a = 1 // swiftlint:disable:this all <- swiftlint
        // swiftlint:disable:previous c         <- swiftlint:c
        let b = "\\(f("// swiftlint:disable d"))", c = #"" // swiftlint:disable e"#
    """,
    "a.cpp": """
        int a = 1'000; // NOLINT                            <- nolint
        #define B(x) x ## y { // NOLINT(a-b, c)             <- nolint:a-b nolint:c
        // NOLINTNEXTLINE(google-*)                         <- nolint
        // NOLINTBEGIN(d)                                   <- nolint-block:d
        // NOLINTEND(d)
        // NOLINTED
        // cppcheck-suppress nullPointer symbolName=p       <- cppcheck:nullPointer
        // cppcheck-suppress-file [e, f]                    <- cppcheck-file:e cppcheck-file:f
        #pragma GCC diagnostic ignored "-Wshadow"           <- pragma-block:-Wshadow
        #pragma GCC diagnostic pop
        #pragma warning(disable: 4996 4244; error: 1)       <- pragma-file:4996 pragma-file:4244
        _Pragma("clang diagnostic ignored \\"-Wcomma\\"")   <- pragma-file:-Wcomma
        #pragma GCC diagnostic warning "-Wformat"           <- pragma-file:-Wformat:warning
        #pragma GCC diagnostic push
        #pragma GCC diagnostic error "-Wshadow"
        #pragma GCC diagnostic pop
        // #pragma warning(disable: 1)
        // clang-format off                                 <- fmt-block:off
        // clang-format on
        auto g = R"x(" // NOLINT )x";
        #error it isn't supported
    """,
}


@pytest.mark.parametrize("path", FORMS)
def test_forms(repo, path):
    assert_suppressions(repo, path, FORMS[path])


def test_a_suppression_moves_with_the_code_below_it(repo):
    silenced = "// @ts-expect-error\n// why\nsend(payload);\n"
    repo.adopt(SUPPRESSIONS, {"a.ts": "start();\n" + silenced})
    repo.write({"a.ts": "start();\n", "b.ts": "stop();\n" + silenced})
    assert repo.check().growth == []
    repo.write({"b.ts": "stop();\n// @ts-expect-error\n// why\nreceive();\n"})
    assert repo.check().growth == ["b.ts:2"]
