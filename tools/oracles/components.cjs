// Reads a JSON list of components on standard input, and prints what their frameworks' compilers find in each.
// A framework says where the code stands, and TypeScript reads that code. A file that either rejects is `null`.
const { json } = require("node:stream/consumers");
const ts = require("typescript");
const vue = require("@vue/compiler-sfc");
const vueMarkup = require("@vue/compiler-dom");
const svelte = require("svelte/compiler");
const astro = require("@astrojs/compiler/sync");
const { TraceMap, originalPositionFor } = require("@jridgewell/trace-mapping");
const { Input } = require("postcss");
const cssTokens = require("postcss/lib/tokenize");
const scssTokens = require("postcss-scss/lib/scss-tokenize");
const { casts, compile, inCodePoints, nodesOf, textOf, typeScriptEscapes } = require("./typescript.cjs");

const AS_MODULE = "\nexport {};"; // In a script, `await (x)` is a call.
const SCRIPT_TYPE = /^(module|(text|application)\/javascript|text\/partytown|)$/;
const WRAPPERS = {
  statements: ["", ""],
  expression: ["(", "\n)"],
  parameters: ["(", "\n) => 0"],
  declaration: ["let ", ""],
  typeParameters: ["type _<", "\n> = 0"],
};

function isEnvironmentRead(node) {
  if (!ts.isPropertyAccessExpression(node)) return false;
  return ["process.env", "import.meta.env"].includes(node.expression.getText());
}

function specifier(node) {
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  const isLoad = ts.isCallExpression(node) && ["import", "require"].includes(node.expression.getText());
  return isLoad ? node.arguments[0] : node.moduleSpecifier;
}

function commentsIn(file) {
  const found = new Map();
  const pending = [file];
  const texts = nodesOf(file).filter(ts.isJsxText);
  while (pending.length) {
    const node = pending.pop();
    if (ts.isJSDoc(node)) continue;
    const around = [ts.getLeadingCommentRanges(file.text, node.pos), ts.getTrailingCommentRanges(file.text, node.pos)];
    for (const { pos, end } of around.flatMap((ranges) => ranges ?? [])) found.set(pos, end);
    pending.push(...node.getChildren());
  }
  return [...found].filter(([start]) => !texts.some((text) => text.pos <= start && start < text.end));
}

class Facts {
  constructor(text) {
    this.text = text;
    this.ending = "js";
    this.imports = [];
    this.ranges = { comments: [], casts: [], escapes: [], environment: [], calls: [] };
  }

  code(start, end, form) {
    const [before, after] = WRAPPERS[form];
    const file = compile(`part.${this.ending}`, before + this.text.slice(start, end) + after + AS_MODULE);
    this.compiled(file, (range) => range.map((at) => at + start - before.length));
  }

  // `placed` gives a range's place in the component, or nothing for what a compiler made up.
  compiled(file, placed) {
    if (file.parseDiagnostics.length) throw new Error(file.parseDiagnostics[0].messageText);
    const nodes = nodesOf(file);
    const rangeOf = (node) => [node.getStart(), node.end];
    const isCall = (node) => ts.isCallExpression(node) && node.expression.getText() !== "import";
    const found = {
      comments: commentsIn(file),
      casts: casts(nodes),
      escapes: nodes.flatMap(typeScriptEscapes),
      environment: nodes.filter(isEnvironmentRead).map(rangeOf),
      calls: nodes.filter(isCall).map((call) => [call.arguments.pos - 1, call.end]),
    };
    for (const [fact, ranges] of Object.entries(found)) this.ranges[fact].push(...ranges.map(placed).filter(Boolean));
    const literals = nodes.map(specifier).filter((node) => node && ts.isStringLiteralLike(node));
    this.imports.push(...literals.filter((node) => placed(rangeOf(node))).map((node) => node.text));
  }

  style(start, end, lang) {
    const isPlain = [undefined, "css"].includes(lang);
    const css = this.text.slice(start, end);
    const tokens = (isPlain ? cssTokens : scssTokens)(new Input(css));
    while (!tokens.endOfFile()) {
      const [kind, comment, at] = tokens.nextToken();
      if (kind === "comment") this.ranges.comments.push([start + at, start + at + comment.length]);
    }
  }

  lines() {
    const characters = this.text.split("");
    for (const [start, end] of this.ranges.comments) {
      for (let at = start; at < end; at++) characters[at] = characters[at] === "\n" ? "\n" : " ";
    }
    return characters
      .join("")
      .split("\n")
      .filter((line) => line.trim()).length;
  }
}

function readVue(facts) {
  const { descriptor, errors } = vue.parse(facts.text, {
    ignoreEmpty: false,
    templateParseOptions: { comments: true },
  });
  if (errors.length) throw errors[0];
  const scripts = [descriptor.script, descriptor.scriptSetup].filter(Boolean);
  facts.ending = scripts.find((script) => script.lang)?.lang ?? "js";
  for (const { loc, src, attrs } of scripts) {
    facts.code(loc.start.offset, loc.end.offset, "statements");
    if (src) facts.imports.push(src);
    if (attrs.generic) {
      const start = facts.text.lastIndexOf(attrs.generic, loc.start.offset);
      facts.code(start, start + attrs.generic.length, "typeParameters");
    }
  }
  for (const { loc, lang } of descriptor.styles) facts.style(loc.start.offset, loc.end.offset, lang);
  // The descriptor drops the comments between blocks, so this is the same parse once more.
  const root = vueMarkup.parse(facts.text, { parseMode: "sfc", comments: true });
  root.children.forEach((node) => readVueNode(facts, node));
}

function readVueNode(facts, node) {
  const COMMENT = 3,
    INTERPOLATION = 5;
  const read = (part, form) => part?.content && facts.code(part.loc.start.offset, part.loc.end.offset, form);
  if (node.type === COMMENT) facts.ranges.comments.push([node.loc.start.offset, node.loc.end.offset]);
  if (node.type === INTERPOLATION) read(node.content, "expression");
  node.props?.forEach((directive) => readVueDirective(directive, read));
  node.children?.forEach((child) => readVueNode(facts, child));
}

function readVueDirective({ name, exp, forParseResult: loop }, read) {
  if (loop) {
    [loop.value, loop.key, loop.index].forEach((part) => read(part, "parameters"));
    read(loop.source, "expression");
  } else if (name === "on" && exp?.content.includes(";")) read(exp, "statements");
  else read(exp, name === "slot" ? "parameters" : "expression");
}

function svelteAttribute(element, name) {
  return element.attributes.find((attribute) => attribute.name === name)?.value[0];
}

function readSvelte(facts) {
  // The compiler gets styles after a preprocessor has made CSS of them.
  const STYLE = /^(<style(?:\s+lang="(\w+)")?[^>]*>)([^]*?)(?=<\/style>)/gm;
  const isPreprocessed = (lang) => lang && lang !== "css";
  const plain = facts.text.replace(STYLE, (all, tag, lang, css) =>
    isPreprocessed(lang) ? tag + " ".repeat(css.length) : all,
  );
  const root = svelte.parse(plain, { modern: true });
  const scripts = [root.module, root.instance].filter(Boolean);
  facts.ending = scripts.some((script) => /^t/.test(svelteAttribute(script, "lang")?.data)) ? "ts" : "js";
  for (const script of scripts) {
    facts.code(script.content.start, script.content.end, "statements");
    const generics = svelteAttribute(script, "generics");
    if (generics) facts.code(generics.start, generics.end, "typeParameters");
  }
  if (root.css) facts.style(root.css.content.start, root.css.content.end, svelteAttribute(root.css, "lang")?.data);
  facts.ranges.comments.push(...root.comments.map(({ start, end }) => [start, end]));
  root.fragment.nodes.forEach((node) => readSvelteNode(facts, node));
}

function readSvelteCode(facts, node) {
  const read = (part, form) => part?.end && facts.code(part.start, part.end, form);
  if (node.type === "SnippetBlock") node.parameters.forEach((part) => read(part, "parameters"));
  if (node.type === "AwaitBlock") [node.value, node.error].forEach((part) => read(part, "parameters"));
  read(node.context, "parameters");
  for (const part of node.declaration?.declarations ?? []) read(part, "declaration");
  for (const part of [node.expression, node.test, node.key, node.tag]) {
    if (part?.type !== "Identifier") read(part, "expression"); // The name in `{class}` is no JavaScript.
  }
}

function readSvelteNode(facts, node) {
  if (node.type === "Comment") facts.ranges.comments.push([node.start, node.end]);
  if (node.type === "RegularElement" && node.name === "script") readNestedScript(facts, node);
  if (node.type === "RegularElement" && node.name === "style")
    node.fragment.nodes.forEach((css) => facts.style(css.start, css.end));
  readSvelteCode(facts, node);
  const fragments = ["fragment", "consequent", "alternate", "body", "fallback", "pending", "then", "catch"];
  const children = [
    node.attributes,
    node.type !== "AwaitBlock" && node.value,
    ...fragments.map((key) => node[key]?.nodes),
  ];
  children
    .flat()
    .filter((child) => child?.type)
    .forEach((child) => readSvelteNode(facts, child));
}

function readNestedScript(facts, element) {
  const isCode = SCRIPT_TYPE.test(svelteAttribute(element, "type")?.data ?? "");
  if (isCode) element.fragment.nodes.forEach((code) => facts.code(code.start, code.end, "statements"));
}

// Astro's tree has no offsets for expressions. The TSX that it makes for the type checker has a source map.
function readAstro(facts) {
  const { text } = facts;
  const { code, map, diagnostics } = astro.convertToTSX(text, { includeScripts: false, includeStyles: false });
  if (diagnostics.some((diagnostic) => diagnostic.severity === 1)) throw new Error(diagnostics[0].text);
  const file = compile("part.tsx", code);
  const [trace, lineStarts] = [new TraceMap(map), compile("part.txt", text).getLineStarts()];
  function original(at) {
    const { line, character } = file.getLineAndCharacterOfPosition(at);
    const place = originalPositionFor(trace, { line: line + 1, column: character });
    const offset = place.line && lineStarts[place.line - 1] + place.column;
    return text[offset] === code[at] ? offset : null;
  }
  facts.compiled(file, ([start, end]) => {
    const [first, last] = [original(start), original(end - 1)];
    return first === null || last === null || first > last ? null : [first, last + 1];
  });
  facts.ending = "ts";
  readAstroNode(facts, astro.parse(text, { position: false }).ast, { at: 0 });
}

// Comments, scripts and styles come in the order of the file, so each is searched for from the end of the last.
function readAstroNode(facts, node, cursor) {
  function place(before, content, after) {
    const found = facts.text.indexOf(before + content + after, cursor.at);
    if (found < 0) throw new Error(`no ${content}`);
    cursor.at = found + before.length + content.length;
    return [found + before.length, cursor.at];
  }
  if (node.type === "comment") facts.ranges.comments.push(place("", `<!--${node.value}-->`, ""));
  if (node.type === "element" && node.name === "style") readAstroStyle(facts, node, place);
  if (node.type === "element" && node.name === "script") readAstroScript(facts, node, place);
  node.children?.forEach((child) => readAstroNode(facts, child, cursor));
}

const astroAttribute = (element, name) => element.attributes.find((each) => each.name === name)?.value;
const astroContent = (element) => element.children?.[0]?.value ?? "";

function readAstroStyle(facts, element, place) {
  const content = astroContent(element);
  if (content) facts.style(...place(">", content, "</"), astroAttribute(element, "lang"));
}

function readAstroScript(facts, element, place) {
  const content = astroContent(element);
  const isCode = SCRIPT_TYPE.test(astroAttribute(element, "type") ?? "");
  if (isCode && content) facts.code(...place(">", content, "</"), "statements");
  const source = astroAttribute(element, "src") ?? "";
  if (element.attributes.length === 1 && /^[.@~\w](?!ttps?:)/.test(source)) facts.imports.push(source);
}

function factsOf(path) {
  const facts = new Facts(textOf(path));
  try {
    ({ vue: readVue, svelte: readSvelte, astro: readAstro })[path.split(".").pop()](facts);
  } catch (error) {
    console.error(`${path}: rejected: ${String(error.message).split("\n")[0]}`);
    return null;
  }
  const spans = inCodePoints(facts.text);
  const ranges = Object.entries(facts.ranges).map(([fact, found]) => [fact, spans(found)]);
  return { lines: facts.lines(), imports: facts.imports.sort(), ...Object.fromEntries(ranges) };
}

json(process.stdin).then((paths) => console.log(JSON.stringify(paths.map(factsOf))));
