// Reads a JSON list of paths on standard input, and prints what the TypeScript compiler and ESLint find in each.
// A file that neither parser accepts is `null`. Offsets count code points, after line breaks are made `\n`.
const fs = require("node:fs");
const ts = require("typescript");
const { Linter } = require("eslint");

const PARSERS = [require("@typescript-eslint/parser"), require("hermes-eslint")];
const linter = new Linter();

function lint(text, path, parser) {
  const messages = linter.verify(
    text,
    {
      files: ["**/*.*"],
      languageOptions: { parser },
      linterOptions: { noInlineConfig: true },
      rules: { "max-lines": ["error", { max: 0, skipBlankLines: true, skipComments: true }] },
    },
    `file.${path.split(".").pop()}`,
  );
  if (messages.some((message) => message.fatal)) return null;
  const counted = messages.find((message) => message.ruleId === "max-lines");
  return { lines: counted ? Number(/\((\d+)\)/.exec(counted.message)[1]) : 0, code: linter.getSourceCode() };
}

function isChecked(type) {
  while (ts.isParenthesizedTypeNode(type)) type = type.type;
  return type.kind === ts.SyntaxKind.UnknownKeyword || ts.isConstTypeReference(type);
}

function casts(text, path) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  const found = [];
  const pending = [file];
  while (pending.length) {
    const node = pending.pop();
    if (ts.isAssertionExpression(node) && !isChecked(node.type)) found.push([node.getStart(file), node.end]);
    ts.forEachChild(node, (child) => void pending.push(child));
  }
  return found;
}

// Only the plain spelling, `process.env.NAME`.
function environment(code) {
  const found = [];
  for (const { target: node, phase } of code.traverse()) {
    if (phase !== 1 || node.type !== "MemberExpression" || node.computed || node.optional) continue;
    if (node.object.type !== "MemberExpression" || code.getText(node.object) !== "process.env") continue;
    const { operator, left } = node.parent;
    if (operator !== "delete" && !(operator === "=" && left === node)) found.push(node.range);
  }
  return found;
}

function facts(path) {
  const text = fs.readFileSync(path, "utf8").replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const typed = /\.[mc]?tsx?$/.test(path);
  const linted = lint(text, path, PARSERS[0]) ?? (typed ? null : lint(text, path, PARSERS[1]));
  if (!linted) return null;
  const pairs = [...text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)].map((match) => match.index);
  const spans = (ranges) => ranges.map((range) => range.map((at) => at - pairs.filter((pair) => pair < at).length));
  return {
    lines: linted.lines,
    comments: spans(linted.code.getAllComments().map((comment) => comment.range)),
    casts: typed ? spans(casts(text, path)) : [],
    environment: spans(environment(linted.code)),
  };
}

console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(facts)));
