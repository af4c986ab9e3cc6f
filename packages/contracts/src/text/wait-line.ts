import { shortId } from "../ids.ts";
import type { Turn } from "../turn.ts";
import { cut, plain, shellWord } from "./plain.ts";

/** Whoever shows the line puts "turngate: " before it, and the whole fits in 100 columns. */
const MAX_LENGTH = 100 - "turngate: ".length;

/** A wait in one line. The reason gives way, so that the command that ends the wait is always whole. */
export function waitLine({ id, waitingOn, canStartNow }: Turn): string | undefined {
  if (waitingOn === null) return undefined;
  const { position } = waitingOn;
  const message = plain(waitingOn.message);
  const remedy = canStartNow ? ` · turngate start-now ${shellWord(shortId(id))}` : "";
  const room = MAX_LENGTH - remedy.length;
  // Whole sentences give way first, from the last.
  const sentences = message.split(/(?=\. (?:In the way|Setting): )/);
  const forms = sentences.flatMap((_sentence, index) =>
    formsOf(sentences.slice(0, sentences.length - index).join(""), position),
  );
  return (forms.find((form) => form.length <= room) ?? cut(forms.at(-1) ?? "", room)) + remedy;
}

function formsOf(message: string, position: number | null): string[] {
  if (position === null) return [message];
  const brief = message.startsWith("Waiting for ") ? message.slice("Waiting ".length) : `· ${message}`;
  return [`#${position} in line · ${message}`, `#${position} ${brief}`];
}
