import { createHash } from "node:crypto";
import { relative, resolve } from "node:path";
import { cut, plain } from "@turngate/contracts";
import { type Project, projectOf } from "./project.ts";
import { type Signature, signatureOf } from "./signature.ts";

/** The default profile of a command that runs in `path`, such as "npm test in shop #3fa9c1". */
export const profileOf = (words: string[], path: string): string => profileIn(projectOf(path), signatureOf(words));

export function profileIn({ name, key, root, folder }: Project, signature: Signature): string {
  const { shown, hidden = [], scripts = [] } = signature;
  const places = scripts.map((script) => {
    const place = relative(root, resolve(folder, script));
    return place.startsWith("..") ? resolve(folder, script) : place;
  });
  const hash = createHash("sha256").update(JSON.stringify([key, shown, hidden, places]));
  return `${cut(plain(shown.join(" ")), 120)} in ${cut(plain(name), 60) || "/"} #${hash.digest("hex").slice(0, 6)}`.trim();
}

/** What others may see of a command: its default profile less the hash, such as "npm test in shop". */
export const labelOfProfile = (profile: string): string => profile.replace(/ #\w+$/, "");
