// What the server knows: prompts, replies and schedules. Who waits, and why, is turngate's business.
import Sqlite from "better-sqlite3";
import type { Message } from "./agents.ts";

export interface Run {
  id: string;
  threadId: string;
  prompt: string;
  source: "chat" | "schedule" | "agent";
  outcome: string | null;
  reply: string | null;
}

type NewRun = Omit<Run, "outcome" | "reply">;

export class Database {
  readonly #db: Sqlite.Database;

  constructor(path: string) {
    this.#db = new Sqlite(path).exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      CREATE TABLE IF NOT EXISTS runs (
        id TEXT PRIMARY KEY, threadId TEXT NOT NULL, prompt TEXT NOT NULL, source TEXT NOT NULL, outcome TEXT, reply TEXT
      );
      CREATE INDEX IF NOT EXISTS runs_of_thread ON runs (threadId);
      CREATE INDEX IF NOT EXISTS unfinished_runs ON runs (outcome) WHERE outcome IS NULL AND source != 'agent';
      CREATE TABLE IF NOT EXISTS schedules (id TEXT PRIMARY KEY, prompt TEXT NOT NULL, dueAt INTEGER NOT NULL);
    `);
  }

  run(id: string): Run | undefined {
    return this.#all("SELECT * FROM runs WHERE id = ?", id)[0];
  }

  addRun({ id, threadId, prompt, source }: NewRun): Run {
    return this.#all(
      "INSERT INTO runs VALUES (?, ?, ?, ?, NULL, NULL) RETURNING *",
      id,
      threadId,
      prompt,
      source,
    )[0] as Run;
  }

  /** Oldest first. A run that an agent delegated is that agent's to wait for, and is left out. */
  unfinished(): Run[] {
    return this.#all("SELECT * FROM runs WHERE outcome IS NULL AND source != 'agent' ORDER BY rowid");
  }

  busyChats(): string[] {
    return [...new Set(this.unfinished().flatMap(({ source, threadId }) => (source === "chat" ? threadId : [])))];
  }

  history(threadId: string): Message[] {
    const sql = "SELECT * FROM runs WHERE threadId = ? AND reply IS NOT NULL ORDER BY rowid DESC LIMIT 20";
    return this.#all(sql, threadId)
      .reverse()
      .flatMap(({ prompt, reply }): Message[] => [
        { role: "user", content: prompt },
        { role: "assistant", content: reply ?? "" },
      ]);
  }

  /** The first outcome stands. */
  endRun(id: string, outcome: string, reply: string | null = null): void {
    this.#db.prepare("UPDATE runs SET outcome = ?, reply = ? WHERE id = ? AND outcome IS NULL").run(outcome, reply, id);
  }

  addSchedule(id: string, prompt: string, dueAt: number): void {
    this.#db.prepare("INSERT INTO schedules VALUES (?, ?, ?)").run(id, prompt, dueAt);
  }

  /** One transaction turns a due schedule into a run, so that it fires once whenever the server dies. */
  fireSchedules(now: number): void {
    this.#db.transaction(() => {
      for (const { id, prompt } of this.#all("DELETE FROM schedules WHERE dueAt <= ? RETURNING *", now))
        this.addRun({ id, threadId: id, prompt, source: "schedule" });
    })();
  }

  close(): void {
    this.#db.close();
  }

  #all(sql: string, ...values: unknown[]): Run[] {
    return this.#db.prepare(sql).all(...values) as Run[];
  }
}
