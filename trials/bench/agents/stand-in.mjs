// An agent with nine processes beneath it, which sends each hook event that it is given to every server: stand-in.mjs CLI DATA_DIR...
import { execFileSync, spawn } from "node:child_process";

const [cli, ...dataDirs] = process.argv.slice(2);

// Each `cat` ends when this process does, since its input closes.
const start = (script) => spawn("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "inherit"] });
const hook = (dataDir, input) =>
  execFileSync(process.execPath, [cli, "hook", "claude", "--data-dir", dataDir], { input });

for (let count = 0; count < 4; count++) start("exec cat");
process.on("disconnect", () => process.exit());
process.on("message", (event) => {
  const input = JSON.stringify({ session_id: `bench-${process.pid}`, cwd: dataDirs[0], ...event });
  const replies = dataDirs.map((dataDir) => String(hook(dataDir, input)));
  if (event.hook_event_name === "PreToolUse") start(event.tool_input.command);
  process.send(replies);
});
