import { defineTurnCommand } from "../../turn-command.ts";

export const command = defineTurnCommand({
  name: "force-stop",
  description: `Kills the process that a running turn registered, and all its descendants.
With --thread, it also cancels the thread's waiting turns and kills its sessions, even idle ones.`,
  action: () => (gate, id) => gate.forceStop(id),
  onThread: { operation: "forceStopThread", done: "Stopped", nouns: ["turn or session", "turns and sessions"] },
});
