import { claude } from "./claude.mjs";
import { codex } from "./codex.mjs";
import { copilot } from "./copilot.mjs";
import { gemini } from "./gemini.mjs";
import { opencode } from "./opencode.mjs";
import { pi } from "./pi.mjs";

/** How to install each agent, start it with no network, read its screen, press its keys and call its tools. */
export const AGENTS = [claude, codex, opencode, gemini, copilot, pi];
