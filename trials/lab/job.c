// The guest's stand-ins. They use little CPU, so that emulation changes their shape as little as possible.
//   job editor MIB      holds memory, and keeps using an eighth of it and some code on the disk
//   job agent MIB       holds memory, runs each line of its input in a shell, and prints "status N" after each
//   job command REST_MS PEAK_MIB MIB_PER_S HOLD_MS      starts small, grows, and works on all that it has
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20, PAGE = 4096, STEP_MS = 50, STEPS_PER_PASS = 40, START_MIB = 16, CODE_MIB = 32 };

static long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static volatile char *map(long bytes, int file) {
  int access = file < 0 ? PROT_READ | PROT_WRITE : PROT_READ;
  char *memory = mmap(0, bytes, access, MAP_PRIVATE | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
  if (memory == MAP_FAILED) exit(2);
  return memory;
}

static void fill(volatile char *memory, long from, long to) {
  for (; from < to; from += PAGE) memory[from] = 1;
}

// Progress is counted in steps and not by the clock, so time that is spent paused or stalled is lost.
static void finish_step(volatile char *memory, long bytes, long step) {
  static long began;
  for (long at = bytes / STEPS_PER_PASS * (step % STEPS_PER_PASS), end = at + bytes / STEPS_PER_PASS; at < end; at += PAGE)
    (void)memory[at];
  long left = began + STEP_MS - now_ms();
  if (left > 0) usleep(left * 1000);
  began = now_ms();
}

static int command(long rest_ms, long peak, long per_second, long hold_ms) {
  volatile char *memory = map(peak, -1);
  long size = START_MIB * MIB, step = 0;
  fill(memory, 0, size);
  for (long ms = 0; ms < rest_ms; ms += STEP_MS) finish_step(memory, size, step++);
  while (size < peak) {
    long next = size + per_second * STEP_MS / 1000;
    if (next > peak) next = peak;
    fill(memory, size, next);
    finish_step(memory, size = next, step++);
  }
  for (long ms = 0; ms < hold_ms; ms += STEP_MS) finish_step(memory, size, step++);
  return 0;
}

int main(int count, char **args) {
  // Only the guest has this file, so the program cannot fill a real machine by mistake.
  if (count < 3 || access("/lab/is-guest", F_OK)) return 2;
  if (!strcmp(args[1], "command"))
    return count < 6 ? 2 : command(atol(args[2]), atol(args[3]) * MIB, atol(args[4]) * MIB, atol(args[5]));

  long size = atol(args[2]) * MIB;
  volatile char *memory = map(size, -1);
  fill(memory, 0, size);
  dprintf(1, "ready\n");
  if (!strcmp(args[1], "agent")) {
    for (char line[4096]; fgets(line, sizeof line, stdin);) dprintf(1, "\nstatus %d\n", system(line));
    return 0;
  }
  int file = open("/usr/bin/node", O_RDONLY);
  if (file < 0) return 2;
  volatile char *code = map(CODE_MIB * MIB, file);
  for (long step = 0;; step++) {
    finish_step(memory, size / 8, step);
    finish_step(code, CODE_MIB * MIB, step);
  }
}
