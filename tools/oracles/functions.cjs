// Reads a JSON list of paths on standard input, and prints what ESLint's own rules say of each function in each:
// its last line and its figure. A file that neither parser accepts is `null`.
const fs = require("node:fs");
const { Linter } = require("eslint");
const { builtinRules } = require("eslint/use-at-your-own-risk");

const PARSERS = [require("@typescript-eslint/parser"), require("hermes-eslint")];
const RULES = {
  "oracle/complexity": ["error", 0],
  "oracle/length": ["error", { max: 0, skipBlankLines: true, skipComments: true, IIFEs: true }],
};
const linter = new Linter();

// A message does not say where its function ends, so the rule's reports are read before they become messages.
function listened(name, listener) {
  const rule = builtinRules.get(name);
  return { meta: rule.meta, create: (context) => rule.create(Object.create(context, { report: { value: listener } })) };
}

function lint(text, path, parser) {
  const found = { complexity: [], "function-length": [] };
  const complexity = listened("complexity", ({ node, data }) => {
    const isPlainInitializer = data.complexity === 1 && /^Class (field|static)/.test(data.name);
    if (!isPlainInitializer) found.complexity.push([node.loc.end.line, data.complexity]);
  });
  const length = listened("max-lines-per-function", ({ node, data }) => {
    found["function-length"].push([node.loc.end.line, data.lineCount]);
  });
  const settings = {
    files: ["**/*.*"],
    languageOptions: { parser },
    linterOptions: { noInlineConfig: true },
    plugins: { oracle: { rules: { complexity, length } } },
    rules: RULES,
  };
  const messages = linter.verify(text, settings, `file.${path.split(".").pop()}`);
  return messages.some((message) => message.fatal) ? null : found;
}

function facts(path) {
  const text = fs.readFileSync(path, "utf8");
  const typed = /\.[mc]?tsx?$/.test(path);
  return lint(text, path, PARSERS[0]) ?? (typed ? null : lint(text, path, PARSERS[1]));
}

console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(facts)));
