import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** What Codex adds to `config.toml` once its user has trusted the first hook of a prompt. */
export const CODEX_TRUST = `[hooks.state."/home/me/.codex/hooks.json:user_prompt_submit:0:0"]\ntrusted_hash = "sha256:0"\n`;
export const GEMINI_BY_KEY = '{ "security": { "auth": { "selectedType": "gemini-api-key" } } }';

export function save(home: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
}
