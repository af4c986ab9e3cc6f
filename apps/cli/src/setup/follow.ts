import { messageOf } from "@turngate/contracts";
import { rememberPort } from "../background/detach.ts";
import { say } from "../terminal/output.ts";
import { Draft } from "./draft.ts";
import { writeText } from "./files.ts";
import { addressesIn, readUndos, writeUndos } from "./undo.ts";

/** Points the addresses that `setup` wrote at the server, wherever it now listens. Its old port may be anyone's. */
export function followServer(dataDir: string, server: string): void {
  const undos = readUndos(dataDir);
  for (const [file, undo] of Object.entries(undos)) {
    const stale = addressesIn(undo).filter(({ address }) => new URL(address).origin !== new URL(server).origin);
    if (stale.length === 0) continue;
    try {
      const draft = new Draft(file, undo.agent, undo);
      for (const { path, address } of stale) {
        if (draft.read(...path) === address) draft.setAddress(path, server + new URL(address).pathname);
      }
      if (draft.after === draft.before) continue;
      draft.checkWritable();
      writeUndos(dataDir, { ...undos, [file]: draft.undo });
      undos[file] = draft.undo;
      writeText(file, draft.after);
      rememberPort(dataDir, server);
      say(`${file} now names ${server}. Restart the sessions that are open.`);
    } catch (error) {
      say(`${file} names another address than ${server}, so its agent's prompts are stopped. ${messageOf(error)}`);
    }
  }
}
