import { fromProblem, isJsonObject, type Problem, TurngateError } from "@turngate/contracts";

/** Far above any reply or event of a real server. */
const LONGEST_REPLY = 64 * 1024 * 1024;

function foreign(what: string): TurngateError {
  return new TurngateError("internal", `The server sent ${what}: check that the address is a turngate server's`);
}

function parse(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isProblem(value: unknown): value is Problem {
  return isJsonObject(value) && typeof value.code === "string" && typeof value.detail === "string";
}

/** Gives a successful reply's JSON, and throws any other as the error that it stands for. */
export async function readReply(status: number, body: AsyncIterable<Uint8Array>): Promise<unknown> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of body) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > LONGEST_REPLY) throw foreign("an endless reply");
  }
  const value = parse(text);
  if (status >= 200 && status < 300 && value) return value;
  if (isProblem(value)) throw fromProblem(value);
  if (status >= 502 && status <= 504) {
    throw new TurngateError("unreachable", `A proxy answered ${status}: check that the turngate server is running`);
  }
  throw foreign(`an unexpected reply (HTTP ${status})`);
}

/** The JSON `data` of each server-sent event. */
export async function* readEvents(body: AsyncIterable<Uint8Array>): AsyncGenerator<unknown, void> {
  // Only now, since most clients never read a stream.
  const { createParser } = await import("eventsource-parser");
  const decoder = new TextDecoder();
  const texts: string[] = [];
  const parser = createParser({
    maxBufferSize: LONGEST_REPLY,
    onEvent: ({ data }) => void texts.push(data),
    onError({ type }): void {
      if (type === "max-buffer-size-exceeded") throw foreign("an endless event");
    },
  });
  for await (const chunk of body) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    for (const text of texts.splice(0)) {
      const event = parse(text);
      if (event === undefined) throw foreign("an event that is not JSON");
      yield event;
    }
  }
}
