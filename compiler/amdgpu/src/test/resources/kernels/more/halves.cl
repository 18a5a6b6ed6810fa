// grid 128 1 1 group 64 1 1 n 3
// Half precision on any bit pattern, and its conversions.
#include "kernel.h"

static _Float16 from_bits16(u32 w) { return __builtin_bit_cast(_Float16, (u16)w); }
static u32 result(_Float16 h) { return h != h ? 0x7e00 : __builtin_bit_cast(u16, h); }

KERNEL void halves(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  u32 i = global_id(0), w = in[i];
  _Float16 a = from_bits16(w), b = from_bits16(w >> 16), c = from_bits16(in[n]);
  GLOBAL u32 *o = out + 12 * i;
  o[0] = result(a + b);
  o[1] = result(-a * c);
  o[2] = result(a - (_Float16)1.5);
  o[3] = result(a / b);
  o[4] = result(__builtin_elementwise_sqrt(a));
  o[5] = result(__builtin_elementwise_floor(b));
  o[6] = (a < b) | (a >= c) << 1;
  o[7] = result((_Float16)((i32)w >> 14));
  o[8] = result((_Float16)unit(w));
  // Just beside a tie between two halves, where rounding by way of a float goes wrong.
  o[9] = result((_Float16)(1.0 + (double)(2 * (w & 511) + 1) * 0x1p-11 + unit(w) * 0x1p-40));
  o[10] = (i32)from_bits16(w & 0xf7ff);
  o[11] = result(__builtin_elementwise_copysign(a, b));
}
