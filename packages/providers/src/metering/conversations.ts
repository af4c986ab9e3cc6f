import { createHash } from "node:crypto";
import type { Usage } from "@turngate/contracts";
import { LRUCache } from "lru-cache";
import type { Body, Dialect } from "../dialects/dialect.ts";
import type { Fields } from "../replies/json-scanner.ts";
import { tokensIn } from "./estimate.ts";

const MOST_FINGERPRINTS = 10_000;
/** How many messages a call may add and still be known as the next of its conversation. */
const MOST_NEW_MESSAGES = 64;
/** The shortest life of Anthropic's cache. */
const CACHE_MS = 300_000;

/** The start of a call, up to the end of one of its messages. */
interface Prefix {
  fingerprint: string;
  /** Its tokens, going by its size alone. */
  guessed: number;
}

/** What a reply showed of a prefix. */
interface Known {
  tokens: number;
  cached: number;
  sentAtMs: number;
  /** The provider's tokens for each one guessed. */
  density: number;
  output: number;
}

export interface Forecast {
  input: number;
  /** That of the conversation's last reply, if there was one. */
  output: number | undefined;
  /** Remembers what the call was really charged. */
  learn(usage: Usage, fields: Fields, sentAtMs: number): void;
}

/** The longest first, which is the whole call. */
function prefixesOf(owner: string, { history = "" }: Dialect, body: Body): Prefix[] {
  const hash = createHash("sha256").update(owner);
  const add = (text: string): void => void hash.update(text).update("\0");
  const list = body[history];
  const messages: unknown[] = Array.isArray(list) ? list : [];
  // Metadata differs from call to call, and is no part of the prompt.
  const isInHead = ([key, value]: [string, unknown]): boolean => key !== "metadata" && value !== messages;
  const head = Object.fromEntries(Object.entries(body).filter(isInHead));
  const prefixes: Prefix[] = [];
  let guessed = 0;
  for (let index = -1; index < messages.length; index++) {
    guessed += index < 0 ? tokensIn("", head, add) : tokensIn(history, messages[index], add);
    if (messages.length - 1 - index > MOST_NEW_MESSAGES) continue;
    prefixes.unshift({ fingerprint: hash.copy().digest("base64"), guessed });
  }
  return prefixes;
}

/** Knows a conversation by the fingerprints of its earlier calls. It keeps hashes and counts, and no text. */
export class Conversations {
  private readonly known = new LRUCache<string, Known>({ max: MOST_FINGERPRINTS });

  /** `owner` sets apart calls that share no cache: those of another provider, account or model. */
  forecast(owner: string, dialect: Dialect, body: Body, nowMs: number): Forecast {
    const prefixes = prefixesOf(owner, dialect, body);
    const [whole = { fingerprint: "", guessed: 0 }, butLast] = prefixes;
    const { continuation } = dialect;
    const previousId = continuation && body[continuation.key];
    const continues = typeof previousId === "string";
    const candidates = continues ? [{ fingerprint: owner + previousId, guessed: 0 }] : prefixes;
    const match = candidates.find(({ fingerprint }) => this.known.has(fingerprint));
    const last = match && this.known.get(match.fingerprint);
    const resent = last === undefined ? 0 : last.tokens - (nowMs - last.sentAtMs < CACHE_MS ? last.cached : 0);
    const added = (whole.guessed - (match?.guessed ?? 0)) * (last?.density ?? 1);

    const learn = (usage: Usage, fields: Fields, sentAtMs: number): void => {
      const { inputTokens: tokens = 0, outputTokens: output = 0 } = usage;
      const { cachedInputTokens: read = 0, cacheWriteTokens: written = 0 } = dialect.exemptsCachedInput ? usage : {};
      // A short prompt's count is mostly the provider's own additions, which say nothing of its text.
      const density = continues ? 1 : Math.min(2, Math.max(0.5, tokens / Math.max(1, whole.guessed)));
      const shown = { sentAtMs, density, output };
      const id = continuation?.idFields.map((path) => fields.get(path)).find((value) => typeof value === "string");
      if (id !== undefined) this.known.set(owner + id, { ...shown, tokens: tokens + output, cached: 0 });
      if (continues) return;
      this.known.set(whole.fingerprint, { ...shown, tokens, cached: read + written });
      // For a call that asks another question of the same context. Only a read shows that the cache ends before the question.
      if (butLast === undefined || read === 0) return;
      const shared = Math.max(0, tokens - (whole.guessed - butLast.guessed) * density);
      this.known.set(butLast.fingerprint, { ...shown, tokens: shared, cached: Math.min(shared, read) });
    };
    return { input: Math.ceil(resent + added), output: last?.output, learn };
  }
}
