export const pi = {
  name: "pi",
  package: "@earendil-works/pi-coding-agent",
  version: "1.11.0",
  node: "22.19",
  env: () => ({ ANTHROPIC_API_KEY: "sk-ant-made-up-0123456789abcdefghij", PI_OFFLINE: "1" }),
  files: ({ url }) => ({
    ".pi/agent/models.json": { providers: { anthropic: { baseUrl: url } } },
    ".pi/agent/settings.json": { defaultProvider: "anthropic", defaultModel: "claude-opus-5-5" },
  }),
  headless: (prompt) => ["-p", prompt],
  ready: /claude-opus-5-5/,
  // Ctrl-C only clears its input.
  keys: { interrupt: ["Escape"] },
  shell: (command) => ({ name: "bash", input: { command } }),
  unasked: [],
  resume: (session) => ["--session", session],
  addMcp: (rig, [command, ...args]) =>
    rig.write(".pi/agent/mcp.json", { mcpServers: { helper: { command, args, exposure: "direct" } } }),
  consult: { name: "mcp__helper__consult", input: {} },
};
