// Reads {root, paths} on standard input, and prints each file's imports as the TypeScript compiler resolves them.
// Nothing is installed or built: the compiler is shown a link for each package and an output for each source.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const { root, paths } = JSON.parse(fs.readFileSync(0, "utf8"));
const links = new Map();
const sourceOf = new Map();
const configs = new Map();

function real(file) {
  const [, name, rest] = /\/node_modules\/((?:@[^/]+\/)?[^/]+)(.*)/.exec(file) ?? [];
  return links.has(name) ? links.get(name) + rest : file;
}

const host = {
  useCaseSensitiveFileNames: true,
  realpath: real,
  readDirectory: ts.sys.readDirectory,
  readFile: (file) => ts.sys.readFile(real(file)),
  fileExists: (file) => sourceOf.has(real(file)) || ts.sys.fileExists(real(file)),
  getCurrentDirectory: () => root,
  onUnRecoverableConfigFileDiagnostic() {},
};

function configAt(file) {
  if (!configs.has(file)) configs.set(file, ts.getParsedCommandLineOfConfigFile(file, { allowJs: true }, host));
  return configs.get(file);
}

function optionsFor(file) {
  const nearest = ts.findConfigFile(path.dirname(file), host.fileExists);
  const config = nearest?.startsWith(root) ? configAt(nearest) : undefined;
  const referred = (config?.projectReferences ?? []).map((other) => configAt(ts.resolveProjectReferencePath(other)));
  const owner = [config, ...referred].find((candidate) => candidate?.fileNames.includes(file)) ?? config;
  const defaults = { moduleResolution: ts.ModuleResolutionKind.Bundler, allowJs: true, resolveJsonModule: true };
  return { ...defaults, ...owner?.options };
}

// Whether the compiler drops an import for its list: `{ type A }` leaves `{}` behind under `verbatimModuleSyntax`.
function onlyTypes(list, options) {
  if (options.verbatimModuleSyntax) return false;
  return Boolean(list?.elements?.length) && list.elements.every((element) => element.isTypeOnly);
}

function importsOnlyTypes(clause, options) {
  return clause?.isTypeOnly || (!clause?.name && onlyTypes(clause?.namedBindings, options));
}

function imported(node, options) {
  if (ts.isImportDeclaration(node)) return [node.moduleSpecifier, importsOnlyTypes(node.importClause, options)];
  if (ts.isExportDeclaration(node)) {
    return [node.moduleSpecifier, node.isTypeOnly || onlyTypes(node.exportClause, options)];
  }
  if (ts.isExternalModuleReference(node)) return [node.expression, node.parent.isTypeOnly];
  if (ts.isImportTypeNode(node)) return [node.argument.literal, true];
  if (!ts.isCallExpression(node)) return [];
  const loads = node.expression.kind === ts.SyntaxKind.ImportKeyword || node.expression.escapedText === "require";
  return loads ? [node.arguments[0], false] : [];
}

// With `noDtsResolution` the compiler gives the code, as for "go to source definition", and not its declarations.
function resolve(specifier, file, options) {
  return ts.resolveModuleName(specifier, file, options, host).resolvedModule?.resolvedFileName;
}

// From the root. Empty for a file outside it, or in an installed package.
function ownFile(resolved) {
  const target = resolved && path.relative(root, sourceOf.get(resolved) ?? resolved);
  const outside = !target || target.startsWith("..") || target.includes("node_modules/");
  return outside ? "" : target;
}

function importsOf(file) {
  const source = ts.createSourceFile(file, ts.sys.readFile(file), ts.ScriptTarget.Latest, true);
  const options = optionsFor(file);
  const forCode = { ...options, noDtsResolution: true };
  const found = [];
  for (const pending = [source]; pending.length; ) {
    const node = pending.pop();
    const [literal, typeOnly] = imported(node, options);
    if (literal && ts.isStringLiteralLike(literal) && literal.text) {
      const resolved = resolve(literal.text, file, forCode) ?? resolve(literal.text, file, options);
      found.push([literal.text, Boolean(typeOnly) || source.isDeclarationFile, ownFile(resolved)]);
    }
    ts.forEachChild(node, (child) => void pending.push(child));
  }
  return found;
}

for (const manifest of ts.sys.readDirectory(root, [".json"], ["**/node_modules"], ["**/package.json"])) {
  links.set(ts.readConfigFile(manifest, ts.sys.readFile).config?.name, path.dirname(manifest));
}
links.delete(undefined);
for (const file of ts.sys.readDirectory(root, [".json"], ["**/node_modules"], ["**/tsconfig.json"])) {
  const config = configAt(file);
  for (const source of config?.options.outDir ? config.fileNames : []) {
    for (const output of ts.getOutputFileNames(config, source, false)) {
      if (!ts.sys.fileExists(output)) sourceOf.set(output, source);
    }
  }
}
process.stdout.write(JSON.stringify(paths.map((file) => importsOf(path.join(root, file)))));
