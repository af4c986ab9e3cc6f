export const opencode = {
  name: "opencode",
  package: "opencode-ai",
  version: "1.19.5",
  env: () => ({
    ANTHROPIC_API_KEY: "sk-ant-made-up-0123456789abcdefghij",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  }),
  files: ({ url, rules }) => ({
    ".config/opencode/opencode.json": {
      $schema: "https://opencode.ai/config.json",
      autoupdate: false,
      // Several in one project would race for the lock of its snapshots, and the loser may exit with an error.
      snapshot: false,
      model: "anthropic/claude-sonnet-4-5",
      provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
      permission: {
        bash: Object.fromEntries(Object.entries(rules).flatMap(([rule, all]) => all.map((each) => [each, rule]))),
      },
    },
  }),
  headless: (prompt) => ["run", prompt],
  ready: /Ask anything/,
  asking: /Permission required/,
  keys: { interrupt: ["Escape", "Escape"], refuse: ["Escape"], allow: ["Enter"] },
  shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
  // It notices that a signal has ended a command only at the command's timeout, which is two minutes by default.
  doomed: (command) => ({ name: "bash", input: { command, description: "Run it", timeout: 40_000 } }),
  unasked: [],
  resume: (session) => ["--session", session],
  addMcp: (rig, command) =>
    rig.merge(".config/opencode/opencode.json", { mcp: { helper: { type: "local", command, timeout: 240_000 } } }),
  consult: { name: "helper_consult", input: {} },
  subagent: (prompt) => ({ name: "task", input: { description: "Help", subagent_type: "general", prompt } }),
};
