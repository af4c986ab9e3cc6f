import { type CommandStatus, counted, type SessionStatus, type Turn } from "@turngate/contracts";

const NAMED_COMMANDS = 3;

function namesOf(commands: readonly CommandStatus[], state: CommandStatus["state"]): string {
  const names = [...new Set(commands.filter((each) => each.state === state).map(({ name }) => name))];
  const more = names.length - NAMED_COMMANDS;
  return names.slice(0, NAMED_COMMANDS).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** What a session is doing, with the most pressing first. `turn` is its turn, if the page lists that. */
export function describeDoing({ state, agent, commands, leftovers }: SessionStatus, turn: Turn | undefined): string {
  if (state === "ended") return `It has gone, and left ${counted(leftovers.length, "program")} running`;
  const paused = namesOf(commands, "paused");
  const running = namesOf(commands, "running");
  const quiet = namesOf(commands, "quiet");
  const news = [
    turn?.stop && "Stopping",
    paused && `Paused for memory: ${paused}`,
    state === "asking" ? "Waiting for your answer" : turn?.waitingOn?.message,
    running && `Running ${running}`,
  ].filter(Boolean);
  const usual = { idle: agent ? "Ready for a prompt" : "Between turns", waiting: "In line" }[state as string];
  return [...(news.length > 0 ? news : [usual ?? "At work"]), ...(quiet ? [`in the background: ${quiet}`] : [])].join(
    " · ",
  );
}
