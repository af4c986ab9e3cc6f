// Takes 260 MiB at once, says so, and then grows slowly by at most 240 MiB more.
const MIB = 2 ** 20;
const kept = [Buffer.alloc(260 * MIB, 1)];
process.stdout.write("grown\n");
setInterval(() => kept.length <= 120 && kept.push(Buffer.alloc(2 * MIB, 1)), 500);
