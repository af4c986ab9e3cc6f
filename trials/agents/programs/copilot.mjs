import { join } from "node:path";

const FLAGS = { allow: "--allow-tool", deny: "--deny-tool" };

export const copilot = {
  name: "copilot",
  package: "@github/copilot",
  version: "1.0.102",
  env: (url, installed) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: "sk-ant-made-up-0123456789abcdefghij",
    COPILOT_MODEL: "claude-sonnet-4.5",
    // It would unpack 235 MB of itself into each home folder.
    COPILOT_PKG_CACHE_HOME: join(installed, "unpacked"),
  }),
  files: ({ projects }) => ({
    ".copilot/config.json": { trustedFolders: projects },
    ".copilot/settings.json": { banner: "never" },
  }),
  // It takes rules only as arguments, and asks about any command that has none.
  flags: (rules) =>
    Object.entries(FLAGS).flatMap(([rule, flag]) => rules[rule].map((command) => `${flag}=shell(${command})`)),
  headless: (prompt) => ["-p", prompt],
  ready: /\/ commands/,
  asking: /Do you want to run/,
  keys: { interrupt: ["Escape", "Escape"], refuse: ["Escape"], allow: ["Enter"] },
  shell: (command) => ({ name: "bash", input: { command, description: "Run it", initial_wait: 300 } }),
  background: (command) => ({ name: "bash", input: { command, description: "Run it", mode: "async" } }),
  unasked: ["--allow-all"],
  resume: (session) => [`--resume=${session}`],
  inUse: { shown: /Session in use/, keys: ["1"] },
  // It keeps its provider's variables from an MCP server, unless they are listed.
  addMcp(rig, [command, ...args]) {
    const env = Object.fromEntries(Object.entries(rig.env).filter(([name]) => name.startsWith("COPILOT_")));
    rig.write(".copilot/mcp-config.json", {
      mcpServers: { helper: { type: "local", command, args, env, tools: ["*"] } },
    });
  },
  consult: { name: "helper-consult", input: {} },
  subagent: (prompt) => ({
    name: "task",
    input: { name: "helper", description: "Help", agent_type: "general-purpose", prompt },
  }),
};
