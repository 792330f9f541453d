// What the oracles ask of the TypeScript compiler. Ranges are in UTF-16 units until `inCodePoints` converts them.
const fs = require("node:fs");
const ts = require("typescript");

function textOf(path) {
  return fs.readFileSync(path, "utf8").replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

function inCodePoints(text) {
  const pairs = [...text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)].map((match) => match.index);
  return (ranges) => ranges.map((range) => range.map((at) => at - pairs.filter((pair) => pair < at).length));
}

function isChecked(type) {
  while (ts.isParenthesizedTypeNode(type)) type = type.type;
  return type.kind === ts.SyntaxKind.UnknownKeyword || ts.isConstTypeReference(type);
}

function nodesOf(root) {
  const found = new Set();
  const pending = [root];
  while (pending.length) {
    const node = pending.pop();
    found.add(node);
    ts.forEachChild(node, (child) => void pending.push(child));
  }
  return [...found];
}

function compile(path, text) {
  return ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
}

function casts(nodes) {
  const unchecked = nodes.filter((node) => ts.isAssertionExpression(node) && !isChecked(node.type));
  return unchecked.map((node) => [node.getStart(), node.end]);
}

function typeScriptEscapes(node) {
  if (node.kind === ts.SyntaxKind.AnyKeyword) return [[node.end - 3, node.end]];
  if (ts.isNonNullExpression(node)) return [[node.end - 1, node.end]];
  const definite = (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) && node.exclamationToken;
  return definite ? [[definite.end - 1, definite.end]] : [];
}

module.exports = { casts, compile, inCodePoints, isChecked, nodesOf, textOf, typeScriptEscapes };
