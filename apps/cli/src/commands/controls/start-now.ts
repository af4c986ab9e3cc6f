import { defineTurnCommand } from "../../turn-command.ts";

export const command = defineTurnCommand({
  name: "start-now",
  description: `Starts a waiting turn past every limit. It then counts against them like any other.
In place of an id, give its place in line: turngate start-now 1`,
  takesPlace: true,
  action: () => (gate, id) => gate.startNow(id),
});
