import { appendFileSync, existsSync, readFileSync } from "node:fs";

const DECISIONS = { allow: "allow", ask: "prompt", deny: "forbidden" };

const ruleOf = (rule, command) =>
  `prefix_rule(pattern = ${JSON.stringify(command.split(" "))}, decision = "${DECISIONS[rule]}")\n`;

export const codex = {
  name: "codex",
  package: "@openai/codex",
  version: "0.177.3",
  env: () => ({ OPENAI_API_KEY: "sk-made-up" }),
  files: ({ url, projects, rules }) => ({
    ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"

${projects.map((project) => `[projects."${project}"]\ntrust_level = "trusted"\n`).join("\n")}`,
    ".codex/rules/default.rules": Object.entries(rules)
      .flatMap(([rule, all]) => all.map((command) => ruleOf(rule, command)))
      .join(""),
  }),
  // A person trusts new hooks in the terminal, once.
  headless: (prompt) => ["exec", "--dangerously-bypass-hook-trust", prompt],
  greeting: {
    shown: /Hooks need review/,
    keys: ["Down", "Enter"],
    isDue: (home) =>
      existsSync(`${home}/.codex/hooks.json`) &&
      !readFileSync(`${home}/.codex/config.toml`, "utf8").includes("trusted_hash"),
  },
  noDaemon: ["--no-daemon"],
  ready: /Ask Codex to do anything/,
  asking: /Would you like to run/,
  keys: { interrupt: ["Escape"], afterCtrlC: ["Enter"], refuse: ["Escape"], allow: ["Enter"] },
  shell: (cmd) => ({ name: "exec_command", input: { cmd, yield_time_ms: 2000 } }),
  background: (cmd) => ({ name: "exec_command", input: { cmd, yield_time_ms: 500 }, isLeftRunning: true }),
  unasked: ["--sandbox", "danger-full-access"],
  unaskedInSandbox: [],
  leavesInterrupted: true,
  // It gives an MCP server only the variables that are listed.
  addMcp: (rig, [command, ...args]) =>
    appendFileSync(
      `${rig.home}/.codex/config.toml`,
      `
[mcp_servers.helper]
command = "${command}"
args = ${JSON.stringify(args)}
env_vars = ["OPENAI_API_KEY", "TRIAL_PROJECT"]
required = true
`,
    ),
  consult: { namespace: "mcp__helper", name: "consult", input: {} },
  subagent: (message) => ({ namespace: "multi_agent_v1", name: "spawn_agent", input: { message } }),
};
