// Reads a JSON list of paths on standard input, and prints what the TypeScript compiler and ESLint find in each.
// A file that neither parser accepts is `null`. Offsets count code points, after line breaks are made `\n`.
const fs = require("node:fs");
const ts = require("typescript");
const { Linter } = require("eslint");
const { casts, compile, inCodePoints, isChecked, nodesOf, textOf, typeScriptEscapes } = require("./typescript.cjs");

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

// Each comment is compiled by itself, since the compiler skips one that stands before no declaration.
function jsDocAny(text, [start, end]) {
  const { AnyKeyword, JSDocAllType, JSDocUnknownType } = ts.SyntaxKind;
  const lengths = { [AnyKeyword]: 3, [JSDocAllType]: 1, [JSDocUnknownType]: 1 };
  const docs = compile("doc.js", `${text.slice(start, end)}\nfunction f() {}`).statements[0].jsDoc ?? [];
  const found = docs.flatMap(nodesOf).filter((node) => node.kind in lengths);
  return found.map((node) => [start + node.end - lengths[node.kind], start + node.end]);
}

function jsDocCast(node) {
  if (!ts.isParenthesizedExpression(node)) return [];
  const tag = node.jsDoc?.at(-1).tags?.find(ts.isJSDocTypeTag);
  return tag && !isChecked(tag.typeExpression.type) ? [[tag.parent.pos, node.end]] : [];
}

// Only the plain spelling, `process.env.NAME`.
function environment(code) {
  const found = [];
  for (const { target: node, phase } of code.traverse()) {
    if (phase !== 1 || node.type !== "MemberExpression" || node.computed || node.optional) continue;
    if (node.object.type !== "MemberExpression" || code.getText(node.object) !== "process.env") continue;
    if (!isWritten(node)) found.push(node.range);
  }
  return found;
}

function isWritten(node) {
  const { operator, left } = node.parent;
  return operator === "delete" || (operator === "=" && left === node);
}

function facts(path) {
  const text = textOf(path);
  const typed = /\.[mc]?tsx?$/.test(path);
  const linted = lint(text, path, PARSERS[0]) ?? (typed ? null : lint(text, path, PARSERS[1]));
  if (!linted) return null;
  const spans = inCodePoints(text);
  const nodes = nodesOf(compile(path, text));
  const comments = linted.code.getAllComments().map((comment) => comment.range);
  const inJsDoc = () => [...nodes.flatMap(jsDocCast), ...comments.flatMap((comment) => jsDocAny(text, comment))];
  return {
    lines: linted.lines,
    comments: spans(comments),
    casts: typed ? spans(casts(nodes)) : [],
    escapes: spans(typed ? nodes.flatMap(typeScriptEscapes) : inJsDoc()),
    environment: spans(environment(linted.code)),
  };
}

console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(facts)));
