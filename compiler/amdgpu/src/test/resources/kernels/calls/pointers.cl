// grid 128 1 1 group 64 1 1 n 2
// Calls through pointers that are uniform and that differ by lane, to functions that use LDS and the launch.
#include "kernel.h"

typedef struct { u32 low; float high; } Pair;
typedef Pair (*Step)(u32, float);

MODULE_SHARED u32 common[64];

static Pair add(u32 a, float b) { return (Pair){a + local_size(0), b + 1}; }
static Pair divide(u32 a, float b) { return (Pair){a / 7 + grid_size(0), 3 / b}; }
static Pair neighbour(u32 a, float b) { return (Pair){common[(local_id(0) + a) & 63], -b}; }

VARIABLE Step steps[] = {add, divide, neighbour};

KERNEL void pointers(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  u32 i = global_id(0), w = in[i];
  common[local_id(0)] = ~w;
  barrier();
  Pair first = steps[n](w, unit(w));
  Step other = w & 32 ? steps[w % 3] : add;
  Pair second = other(first.low, first.high);
  out[2 * i] = second.low;
  out[2 * i + 1] = bits32(second.high);
}
