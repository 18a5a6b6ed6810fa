// grid 80 1 1 group 40 1 1 n 5
// Recursion whose depth differs by lane: direct, mutual, and with an array in each frame.
#include "kernel.h"

static u32 paths(u32 depth, u32 seed, u32 *visits) {
  u32 own[40];
  ++*visits;
  if (depth == 0) return seed ^ group_id(0);
  for (u32 k = 0; k < 40; k++) own[k] = seed * k;
  u32 left = paths(depth - 1, seed * 3 + 1, visits);
  u32 right = seed & 4 ? paths(depth / 2, left, own + seed % 40) : local_id(0);
  return left * 5 + right + own[left % 40];
}

static u64 odd(u32 k, u64 sum, _Bool flip);
static u64 even(u32 k, u64 sum, _Bool flip) { return k == 0 ? sum : odd(k - 1, sum * 7 + k, !flip) * 3; }
static u64 odd(u32 k, u64 sum, _Bool flip) { return k == 0 ? ~sum : even(k - 1, flip ? sum << 9 : sum + 1, flip) ^ sum; }

KERNEL void recursion(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  u32 i = global_id(0), w = in[i], visits = 0;
  out[4 * i] = paths(w % n, w >> 8, &visits);
  out[4 * i + 1] = visits;
  if (w & 64) put64(out + 4 * i + 2, even(w >> 29, join(w, n), w & 1));
}
