// grid 128 1 1 group 64 1 1 n 9
// Cycles that lanes enter at different blocks, one of them inside a loop.
#include "kernel.h"

KERNEL void irreducible(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  u32 i = global_id(0), w = in[i], sum = n, steps = 0;
  for (u32 round = 0; round < 3; round++, w >>= 5) {
    if (w & 1) goto second;
    if (round == n - 8) goto third;
  first:
    sum = sum * 3 + in[256 + (sum & 255)];
  second:
    sum ^= w;
    if (++steps > 20) break;
    if (sum & 4) goto first;
  third:
    sum += steps;
    if (sum & 8) goto second;
  }
  out[2 * i] = sum;
  out[2 * i + 1] = steps;
}
