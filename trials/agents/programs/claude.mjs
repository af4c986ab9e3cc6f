const KEY = "sk-ant-made-up-0123456789abcdefghij";

export const claude = {
  name: "claude",
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  env: (url) => ({
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  }),
  files: ({ projects, rules }) => ({
    ".claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: Object.fromEntries(projects.map((project) => [project, { hasTrustDialogAccepted: true }])),
    },
    ".claude/settings.json": {
      permissions: {
        defaultMode: "default",
        ...Object.fromEntries(Object.entries(rules).map(([rule, all]) => [rule, all.map((each) => `Bash(${each})`)])),
      },
    },
  }),
  headless: (prompt) => ["-p", prompt],
  greeting: { shown: /Make auto mode your default/, keys: ["Escape"] },
  ready: /^─+\n❯/m,
  asking: /Do you want to proceed/,
  keys: { interrupt: ["Escape"], refuse: ["Escape"], allow: ["Enter"] },
  shell: (command) => ({ name: "Bash", input: { command } }),
  background: (command) => ({ name: "Bash", input: { command, run_in_background: true } }),
  unasked: ["--allowedTools=Bash,mcp__helper"],
  resume: (session) => ["--resume", session],
  addMcp: (rig, [command, ...args]) => rig.merge(".claude.json", { mcpServers: { helper: { command, args } } }),
  consult: { name: "mcp__helper__consult", input: {} },
  subagent: (prompt) => ({ name: "Agent", input: { description: "Help", subagent_type: "general-purpose", prompt } }),
};
