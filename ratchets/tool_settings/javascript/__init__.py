"""The JavaScript and TypeScript tools."""

from ratchets.tool_settings.javascript.fragments import has_fragment
from ratchets.tool_settings.listing import Listing

ENDINGS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro")
"""Of the source files."""

LISTINGS = (
    Listing(
        "javascript.tsconfig:TypeScript",
        names=("tsconfig*.json", "jsconfig*.json"),
        brings_in=has_fragment,
    ),
    Listing(
        "javascript.eslint:ESLint",
        names=("eslint.config.*", ".eslintrc*", ".eslintignore"),
        sections={"package.json": "eslintConfig eslintIgnore"},
        baselines=("eslint-suppressions.json",),
        brings_in=has_fragment,
    ),
    Listing(
        "javascript.oxlint:Oxlint",
        names=(".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.*", ".eslintignore"),
        brings_in=has_fragment,
    ),
    Listing(
        "javascript.biome:Biome",
        names=("biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"),
        brings_in=has_fragment,
    ),
    Listing(
        "javascript.jest:Jest",
        names=("jest.config.*",),
        sections={"package.json": "jest"},
        brings_in=has_fragment,
    ),
    Listing(
        "javascript.vitest:Vitest",
        names=("vitest.config.*", "vitest.workspace.*", "vite.config.*"),
        brings_in=has_fragment,
    ),
)
