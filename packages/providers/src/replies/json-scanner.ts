/** The latest scalars seen in a reply, by dotted path. */
export type Fields = ReadonlyMap<string, string | number>;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** Of a key or a value. A longer one is passed over. */
const TOKEN_LENGTH = 64;
/** Of an error's message, which is cut to this. */
const MESSAGE_LENGTH = 512;
const DEEPEST = 4;

/**
 * Picks a few short scalars out of a run of JSON documents, in constant memory. The usage comes at the end of a reply
 * or an event that may be of any size, so neither can be kept and parsed. Malformed input yields nothing, or nonsense.
 */
export class JsonScanner {
  readonly fields = new Map<string, string | number>();
  private readonly wanted: ReadonlySet<string>;
  private readonly keys: string[] = [];
  private objects = 0;
  /** Levels open inside an array or below the deepest wanted field, where only nesting is followed. */
  private skipped = 0;
  private inString = false;
  private isEscaped = false;
  private expectsKey = false;
  private token = "";

  constructor(wanted: readonly string[]) {
    this.wanted = new Set(wanted);
  }

  /** Forgets a document that was left open. */
  reset(): void {
    this.objects = 0;
    this.skipped = 0;
    this.inString = false;
    this.isEscaped = false;
    this.token = "";
  }

  push(byte: number): void {
    if (this.inString) this.pushInString(byte);
    else if (byte === QUOTE) this.inString = this.objects + this.skipped > 0;
    else if (byte === 0x7b || byte === 0x5b) this.open(byte === 0x7b);
    else if (byte === 0x7d || byte === 0x5d) this.close();
    else if (this.skipped > 0 || this.objects === 0) return;
    else if (byte === 0x2c) this.endMember();
    else if (byte === 0x3a) this.expectsKey = false;
    else if (byte > 0x20) this.keep(byte);
  }

  private pushInString(byte: number): void {
    if (byte !== QUOTE || this.isEscaped) {
      this.isEscaped = byte === BACKSLASH && !this.isEscaped;
      if (this.skipped === 0) this.keep(byte);
      return;
    }
    this.inString = false;
    if (this.skipped > 0) return;
    if (this.expectsKey) this.keys[this.objects - 1] = this.token.includes(".") ? "" : this.token;
    else this.record(this.token);
    this.token = "";
  }

  private open(isObject: boolean): void {
    // An array at the top is a run of documents, which is how Gemini streams when it is not asked for events.
    if (!isObject && this.objects === 0) return;
    if (this.skipped > 0 || !isObject || this.objects === DEEPEST) this.skipped++;
    else this.keys[this.objects++] = "";
    this.expectsKey = true;
    this.token = "";
  }

  private close(): void {
    if (this.skipped > 0) this.skipped--;
    else if (this.objects > 0) {
      this.endMember();
      this.objects--;
    }
  }

  private endMember(): void {
    if (this.token !== "" && Number.isFinite(Number(this.token))) this.record(Number(this.token));
    this.token = "";
    this.expectsKey = true;
  }

  private get inMessage(): boolean {
    const key = this.keys[this.objects - 1];
    return !this.expectsKey && (key === "message" || key === "error");
  }

  private keep(byte: number): void {
    if (this.token.length <= (this.inMessage ? MESSAGE_LENGTH : TOKEN_LENGTH)) this.token += String.fromCharCode(byte);
  }

  private record(value: string | number): void {
    if (this.token.length > TOKEN_LENGTH && !this.inMessage) return;
    const path = this.keys.slice(0, this.objects).join(".");
    if (this.wanted.has(path)) this.fields.set(path, value);
  }
}
