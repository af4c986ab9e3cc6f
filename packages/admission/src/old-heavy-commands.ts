import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Name } from "@turngate/contracts/schemas";
import * as Schema from "effect/Schema";
import type { Inbox } from "./loop/inbox.ts";

const Profile = Schema.String.pipe(Schema.filter(Name.accepts));
const decode = Schema.decodeUnknownOption(Schema.parseJson(Schema.Array(Schema.Tuple(Profile, Schema.Finite))));

/** Release 0.2 kept the commands that it had measured as heavy in a file of its own. They move into the store, once. */
export async function carryHeavyCommands(dataDir: string, inbox: Inbox): Promise<void> {
  const path = join(dataDir, "heavy-commands.json");
  const learned = decode(await readFile(path, "utf8").catch(() => ""));
  if (learned._tag === "None") return;
  await inbox.ask({
    apply({ scheduler, time }): void {
      const atMs = (wallMs: number): number => time.nowMs - Math.max(0, time.wallMs - wallMs);
      scheduler.apply(
        "learnHeavy",
        learned.value.map(([profile, wallMs]) => ({ profile, atMs: atMs(wallMs) })),
      );
    },
  });
  await rm(path, { force: true });
}
