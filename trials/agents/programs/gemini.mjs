const DECISIONS = { allow: "allow", ask: "ask_user", deny: "deny" };

const ruleOf = (rule, command) => `[[rule]]
toolName = "run_shell_command"
commandPrefix = "${command}"
decision = "${DECISIONS[rule]}"
priority = 100
`;

export const gemini = {
  name: "gemini",
  package: "@google/gemini-cli",
  version: "0.72.0",
  env: () => ({ GEMINI_API_KEY: "made-up" }),
  files: ({ url, rules }) => ({
    ".gemini/.env": `GOOGLE_GEMINI_BASE_URL=${url}\n`,
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-pro" },
    },
    ".gemini/policies/rules.toml": Object.entries(rules)
      .flatMap(([rule, all]) => all.map((command) => ruleOf(rule, command)))
      .join("\n"),
  }),
  headless: (prompt) => ["-p", prompt],
  ready: /Type your message/,
  asking: /Allow execution/,
  keys: { interrupt: ["Escape"], refuse: ["Escape"], allow: ["Enter"] },
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  background: (command) => ({ name: "run_shell_command", input: { command, is_background: true } }),
  unasked: ["--yolo"],
  resume: (session) => ["--resume", session],
  addMcp: (rig, [command, ...args]) =>
    rig.merge(".gemini/settings.json", {
      mcpServers: { helper: { command, args, trust: true, env: { GEMINI_API_KEY: "made-up" } } },
    }),
  consult: { name: "mcp_helper_consult", input: {} },
  subagent: (prompt) => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt } }),
};
