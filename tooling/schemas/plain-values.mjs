// The contracts give a field's bounds in its type, as `Integer<1, 100>`. Users are shown the plain `number`.
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import ts from "@typescript/typescript6";

const parse = (path, text) => ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);

/** A Rollup plugin, for the declarations that were emitted into `emitted`. */
export function plainValues(emitted) {
  const folder = join(emitted, "packages/contracts/src");
  const path = join(folder, "values.d.ts");
  const declared = parse(path, readFileSync(path, "utf8")).statements.filter(ts.isTypeAliasDeclaration);
  const aliases = new Map(declared.map((alias) => [alias.name.text, alias]));

  function plain(node) {
    const alias = ts.isTypeReferenceNode(node) ? aliases.get(node.typeName.text) : undefined;
    if (alias !== undefined) {
      const at = alias.typeParameters?.findIndex(({ name }) => name.text === alias.type.getText()) ?? -1;
      return plain(at < 0 ? alias.type : node.typeArguments[at]);
    }
    const { text } = node.getSourceFile();
    let [written, from] = ["", ts.isSourceFile(node) ? 0 : node.getStart()];
    node.forEachChild((child) => {
      written += text.slice(from, child.getStart()) + plain(child);
      from = child.end;
    });
    return written + text.slice(from, node.end);
  }

  return {
    name: "plain-values",
    transform: (text, id) =>
      id.startsWith(folder + sep) && text.includes('/values.ts"') ? plain(parse(id, text)) : null,
  };
}
