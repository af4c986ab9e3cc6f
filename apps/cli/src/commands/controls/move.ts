import { UsageError } from "../../arguments.ts";
import { defineTurnCommand } from "../../turn-command.ts";
import { resolveId } from "../../turn-ids.ts";

export const command = defineTurnCommand({
  name: "move",
  description: "Reorders waiting turns within their thread. The thread keeps its place among others.",
  flags: {
    before: { value: "ID", help: "Go just before this waiting turn" },
    last: { help: "Go to the end of the thread" },
  },
  action({ before, last }) {
    if ((before === undefined) === (last === undefined)) throw new UsageError("Give either --before ID or --last.");
    return async (gate, id) => gate.move(id, { before: before === undefined ? null : await resolveId(gate, before) });
  },
});
