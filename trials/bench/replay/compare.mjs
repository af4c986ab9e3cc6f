import { playCap, playOracle, playTurngate } from "./play.mjs";

const sum = (values) => values.reduce((total, value) => total + value, 0);

function rowOf(way, results, { availableMb }) {
  const seconds = sum(results.map((result) => result.seconds));
  const usedMb = sum(results.map(({ inUseMb }) => sum(inUseMb)));
  const overflowSeconds = sum(results.map((result) => result.overflowSeconds));
  const [pauses, lostCommands] = ["pauses", "lostCommands"].map((name) =>
    sum(results.map((result) => result[name] ?? 0)),
  );
  return {
    way,
    seconds,
    overflowSeconds,
    pauses,
    lostCommands,
    meanInUse: usedMb / seconds / availableMb,
    inUseMb: results[0].inUseMb,
  };
}

/**
 * Plays the queues in each way, and adds up each way's results. `best` is the largest fixed cap that overflows in none
 * of them, or 1. The caps go on until one is faster than turngate and a few have overflowed.
 */
export async function compare(queues, machine, memory) {
  const gated = [];
  for (const queue of queues) gated.push(await playTurngate(queue, machine, memory));
  const turngate = rowOf("turngate", gated, machine);
  const caps = [];
  const isEnough = () =>
    caps.slice(-3).every((row) => row.overflowSeconds > 0) && caps.at(-1)?.seconds <= turngate.seconds;
  for (let cap = 1; cap <= queues[0].length && !isEnough(); cap++) {
    caps.push(
      rowOf(
        `cap ${cap}`,
        queues.map((queue) => playCap(queue, machine, cap)),
        machine,
      ),
    );
  }
  const oracle = rowOf(
    "knows the future",
    queues.map((queue) => playOracle(queue, machine)),
    machine,
  );
  return { machine, turngate, caps, oracle, best: caps.findLast((row) => row.overflowSeconds === 0) ?? caps[0] };
}
