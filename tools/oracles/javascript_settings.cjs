// Usage: node javascript_settings.cjs flat|legacy FILE...
// Prints what `eslint --print-config` would for each file, in one process: its rules' levels, or null if it is ignored.
const { createRequire } = require("node:module");

const installed = createRequire(`${process.cwd()}/`);
const [form, ...files] = process.argv.slice(2);
const LEVELS = { off: 0, warn: 1, error: 2 };

async function main() {
  const ESLint = form === "flat" ? installed("eslint").ESLint : installed("eslint/use-at-your-own-risk").LegacyESLint;
  const eslint = new ESLint();
  const found = {};
  for (const file of files) {
    found[file] = null;
    if (await eslint.isPathIgnored(file)) continue;
    const { rules = {} } = await eslint.calculateConfigForFile(file);
    const levels = Object.entries(rules).map(([name, [level]]) => [name, LEVELS[level] ?? level]);
    found[file] = Object.fromEntries(levels);
  }
  console.log(JSON.stringify(found));
}

main();
