import { createHash } from "node:crypto";
import { relative, resolve } from "node:path";
import { cut, plain } from "@turngate/contracts";
import { projectOf } from "./project.ts";
import { signatureOf } from "./signature.ts";

/** The default profile of a command that runs in `path`, such as "npm test in shop #3fa9c1". */
export function profileOf(words: string[], path: string): string {
  const { name, key, root, folder } = projectOf(path);
  const { shown, hidden = [], scripts = [] } = signatureOf(words);
  const places = scripts.map((script) => {
    const place = relative(root, resolve(folder, script));
    return place.startsWith("..") ? resolve(folder, script) : place;
  });
  const hash = createHash("sha256").update(JSON.stringify([key, shown, hidden, places]));
  return `${cut(plain(shown.join(" ")), 120)} in ${cut(plain(name), 60) || "/"} #${hash.digest("hex").slice(0, 6)}`.trim();
}

/** What others may see of a command: its default profile less the hash, such as "npm test in shop". */
export const labelOfProfile = (profile: string): string => profile.replace(/ #\w+$/, "");
