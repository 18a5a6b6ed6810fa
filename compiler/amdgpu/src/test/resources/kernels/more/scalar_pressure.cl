// grid 64 1 1 group 32 1 1 n 3
// 128 uniform values live around a loop that lanes leave apart, beside a private array too large for an offset.
#include "kernel.h"

#define EACH8(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7)
#define EACH64(f, p) \
  EACH8(f, p##0) EACH8(f, p##1) EACH8(f, p##2) EACH8(f, p##3) \
  EACH8(f, p##4) EACH8(f, p##5) EACH8(f, p##6) EACH8(f, p##7)
#define EACH(f) EACH64(f, 00) EACH64(f, 01)

#define LOAD(k) u32 s##k = in[k + group_id(0)], v##k = in[3 * k + i];
#define STEP(k) carry = s##k = (s##k ^ carry >> 3) + carry, v##k += carry;
#define FOLD(k) sum = sum * 33 + s##k + v##k;

KERNEL void scalar_pressure(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  u32 i = global_id(0), carry = n, sum = 0, round = 0, far[1500];
  far[1400 + i] = i;
  EACH(LOAD)
  do { EACH(STEP) } while (round++ < (i & n));
  EACH(FOLD)
  out[i] = sum + far[1397 + n + i];
}
