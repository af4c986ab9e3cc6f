// Makes the schemas from the contracts' types. Each type becomes a constant, or a function if it has parameters, and
// each construct a call of its namesake in packages/contracts/src/schemas. Only the syntax is read.
import ts from "@typescript/typescript6";

const { SyntaxKind } = ts;

/** The types that are not followed to a declaration, each with what stands for it. */
const BUILT_IN = {
  ...Object.fromEntries(
    ["Name", "Time", "Upstream", "Payload", "Integer", "Decimal", "AtMost"].map((name) => [name, `values.${name}`]),
  ),
  Record: "s.record",
  Partial: "s.partial",
  Pick: "s.pick",
  Omit: "s.omit",
  DeepPartial: "s.deepPartial",
  Patch: "s.patch",
};

const KEYWORDS = {
  [SyntaxKind.StringKeyword]: "s.string",
  [SyntaxKind.NumberKeyword]: "s.number",
  [SyntaxKind.BooleanKeyword]: "s.boolean",
  [SyntaxKind.NeverKeyword]: "s.union()",
};

const HEAD = `// Made from the contracts' types by \`npm run api\`. Do not edit.
import * as contracts from "../index.ts";
import * as s from "./schema.ts";
import * as values from "./values.ts";
`;

function refuse(node, problem) {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  throw new Error(`${file.fileName}:${line + 1}: ${problem}`);
}

const isExported = ({ modifiers = [] }) => modifiers.some(({ kind }) => kind === SyntaxKind.ExportKeyword);
const unwrapped = (node) => (ts.isParenthesizedTypeNode(node) ? unwrapped(node.type) : node);
const call = (name, parts) => `${name}(${parts.join(", ")})`;

function isParameter(node, name) {
  const declares = ({ typeParameters = [], typeParameter }) =>
    [...typeParameters, typeParameter].some((parameter) => parameter?.name.text === name);
  return ts.findAncestor(node, declares) !== undefined;
}

class Translation {
  /** The text of each declaration that has been reached, after those that it uses. */
  written = new Map();
  #reached = new Map();
  #declarations;
  #roots;

  constructor(sources, roots) {
    this.#roots = roots;
    this.#declarations = Object.entries(sources)
      .flatMap(([path, text]) => ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true).statements)
      .filter((node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node));
    for (const root of roots) this.#declare(this.#declarations.find(({ name }) => name.text === root));
  }

  #declare(declaration) {
    const name = declaration.name.text;
    if (this.#reached.has(name)) {
      if (this.#reached.get(name) !== declaration) refuse(declaration, `another type is named ${name} too`);
      if (!this.written.has(name)) refuse(declaration, `${name} contains itself, which a schema cannot`);
      return;
    }
    this.#reached.set(name, declaration);
    const parameters = declaration.typeParameters?.map(
      (each) => `${each.name.text}: s.Schema${each.default ? ` = ${this.#type(each.default)}` : ""}`,
    );
    let value = ts.isInterfaceDeclaration(declaration) ? this.#interface(declaration) : this.#type(declaration.type);
    if (parameters) value = `(${parameters.join(", ")}): s.Schema => ${value}`;
    else if (isExported(declaration) && !value.startsWith("values.")) value = `s.named("${name}", ${value})`;
    this.written.set(name, `${this.#roots.includes(name) ? "export " : ""}const ${name} = ${value};`);
  }

  #interface({ heritageClauses = [], members }) {
    const bases = heritageClauses.flatMap(({ types }) => types.map((base) => this.#reference(base, base.expression)));
    const own = `s.struct({\n${members.map((member) => `  ${this.#field(member)},\n`).join("")}})`;
    return bases.length === 0 ? own : call("s.merge", [...bases, own]);
  }

  #field(member) {
    if (!ts.isPropertySignature(member)) refuse(member, "only a plain field can have a schema");
    return `${member.name.getText()}: ${this.#maybeOptional(member)}`;
  }

  #maybeOptional({ questionToken, type }) {
    return questionToken ? `s.optional(${this.#type(type)})` : this.#type(type);
  }

  #reference(node, { text: name }) {
    const given = node.typeArguments?.map((each) => this.#type(each));
    if (isParameter(node, name)) return name;
    if (name === "Readonly") return given[0];
    if (Object.hasOwn(BUILT_IN, name)) return given ? call(BUILT_IN[name], given) : BUILT_IN[name];
    const candidates = this.#declarations.filter((each) => each.name.text === name);
    const declaration = candidates.find(({ parent }) => parent === node.getSourceFile()) ?? candidates.find(isExported);
    if (declaration === undefined) refuse(node, `${node.getText()} is not a type of the contracts`);
    this.#declare(declaration);
    return declaration.typeParameters ? call(name, given ?? []) : name;
  }

  #type(wrapped) {
    const node = unwrapped(wrapped);
    const each = (nodes) => nodes.map((part) => this.#type(part));
    if (node.kind in KEYWORDS) return KEYWORDS[node.kind];
    switch (node.kind) {
      case SyntaxKind.TypeReference:
        return this.#reference(node, node.typeName);
      case SyntaxKind.TypeLiteral:
        return `s.struct({ ${node.members.map((member) => this.#field(member)).join(", ")} })`;
      case SyntaxKind.UnionType:
        return call("s.union", each(node.types));
      case SyntaxKind.IntersectionType:
        // This is how a set of names is left open.
        return node.getText() === "string & {}" ? BUILT_IN.Name : call("s.merge", each(node.types));
      case SyntaxKind.ArrayType:
        return call("s.list", each([node.elementType]));
      case SyntaxKind.TupleType:
        return call("s.tuple", each(node.elements));
      case SyntaxKind.NamedTupleMember:
        if (node.questionToken || node.dotDotDotToken) break;
        return this.#type(node.type);
      case SyntaxKind.LiteralType:
        if (ts.isStringLiteral(node.literal)) return `s.literal(${node.getText()})`;
        if (ts.isNumericLiteral(node.literal) || ts.isPrefixUnaryExpression(node.literal)) return node.getText();
        if (node.literal.kind === SyntaxKind.NullKeyword) return "s.nothing";
        break;
      case SyntaxKind.TypeQuery:
        return `contracts.${node.exprName.getText()}`;
      case SyntaxKind.TypeOperator:
        if (node.operator === SyntaxKind.ReadonlyKeyword) return this.#type(node.type);
        if (ts.isTypeQueryNode(node.type)) return `s.oneOf(Object.keys(${this.#type(node.type)}))`;
        break;
      case SyntaxKind.IndexedAccessType:
        if (ts.isTypeQueryNode(unwrapped(node.objectType))) return call("s.oneOf", each([node.objectType]));
        return call("s.indexed", each([node.objectType, node.indexType]));
      case SyntaxKind.MappedType: {
        const { name, constraint } = node.typeParameter;
        return `s.mapped(${this.#type(constraint)}, (${name.text}) => ${this.#maybeOptional(node)})`;
      }
    }
    return refuse(node, `no schema can be made of \`${node.getText()}\`; see values.ts for what a field may be`);
  }
}

/** The text of a module that exports the schemas of `roots`. `sources` has each file's text, by its path. */
export function generate(sources, roots) {
  return [HEAD, ...new Translation(sources, roots).written.values(), ""].join("\n");
}
