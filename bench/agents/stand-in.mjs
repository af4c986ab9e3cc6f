// An agent with nine processes beneath it, which sends each hook event that it is given: stand-in.mjs CLI DATA_DIR
import { execFileSync, spawn } from "node:child_process";

const [cli, dataDir] = process.argv.slice(2);

// Each `cat` ends when this process does, since its input closes.
const start = (script) => spawn("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "inherit"] });
const hook = (input) => execFileSync(process.execPath, [cli, "hook", "claude", "--data-dir", dataDir], { input });

for (let count = 0; count < 4; count++) start("exec cat");
process.on("disconnect", () => process.exit());
process.on("message", (event) => {
  const reply = hook(JSON.stringify({ session_id: `bench-${process.pid}`, cwd: dataDir, ...event }));
  if (event.hook_event_name === "PreToolUse") start(event.tool_input.command);
  process.send(String(reply));
});
