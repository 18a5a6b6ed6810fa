// grid 80 1 1 group 40 1 1 n 3
// Arguments on the stack and by value, many values that outlive a call, and arrays whose size differs by lane.
#include "kernel.h"

typedef struct { u32 words[50]; } Large;

#define EIGHT(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7)
#define EACH(f) EIGHT(f, 00) EIGHT(f, 01) EIGHT(f, 02)
#define PARAMETER(k) , u64 a##k
#define ARGUMENT(k) , v##k * 0x100000001
#define ADD(k) sum = sum * 3 + a##k;
#define LOAD(k) u32 v##k = in[i + k], s##k = in[n + k];
#define FOLD(k) sum = sum * 5 + v##k + s##k;

static NOINLINE u64 many(u64 sum EACH(PARAMETER)) { EACH(ADD) return sum; }

static NOINLINE u32 changed(Large copy, u32 at) {
  u32 aligned[4] __attribute__((aligned(64))) = {at, 1, 2, 3};
  volatile u64 address = (u64)aligned;
  copy.words[at % 50] = 7;
  return copy.words[(at >> 8) % 50] + aligned[at & 3] + (u32)(address & 63);
}

static NOINLINE u32 busy(GLOBAL const u32 *in, u32 i, u32 n) {
  EACH(LOAD)
  u64 sum = many(i EACH(ARGUMENT));
  EACH(FOLD)
  return (u32)(sum ^ sum >> 32);
}

static NOINLINE u32 sized(GLOBAL const u32 *in, u32 w) {
  u32 sum = 0;
  for (u32 round = 0; round <= (w & 3); round++) {
    u32 count = 1 + (w >> (4 + round) & 15), own[count];
    for (u32 k = 0; k < count; k++) own[k] = w + k;
    if (w >> round & 512) sum += busy(in, count, round);
    sum = sum * 3 + own[sum % count];
  }
  return sum;
}

KERNEL void frames(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  u32 i = global_id(0), w = in[i], mine[n + (w & 7)];
  Large large;
  for (u32 k = 0; k < 50; k++) large.words[k] = in[i + k];
  for (u32 k = 0; k < n + (w & 7); k++) mine[k] = w * k;
  EACH(LOAD)
  u32 sum = w & 8 ? changed(large, w) : busy(in, i, n);
  sum += sized(in, w);
  EACH(FOLD)
  out[2 * i] = sum;
  out[2 * i + 1] = large.words[w % 50] + mine[w & 7];
}
