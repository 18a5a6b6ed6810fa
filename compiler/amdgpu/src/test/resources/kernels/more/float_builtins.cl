// grid 128 1 1 group 64 1 1 n 3
// Rounding, extremes and exponents; double division and roots over the whole range; uniform floats.
#include "kernel.h"

static u64 result(double d) { return d != d ? 0 : bits64(d); }

KERNEL void float_builtins(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  u32 i = global_id(0), w = in[i];
  float f = (float)((i32)w >> 24) * 0.25f, g = unit(in[128 + i]), u = unit(in[n]);
  double a = __builtin_bit_cast(double, join(w, in[256 + i]) >> (i % 4 == 0 ? 12 : 0));
  double b = __builtin_bit_cast(double, join(in[384 + i], in[512 + i]));
  int exponent;
  GLOBAL u32 *o = out + 20 * i;
  o[0] = bits32(__builtin_roundf(f));
  o[1] = bits32(__builtin_fminf(f, g));
  o[2] = bits32(__builtin_fmaxf(g, u / 3));
  o[3] = bits32(__builtin_ldexpf(g, (i32)w >> 23));
  o[4] = bits32(__builtin_frexpf(f, &exponent));
  o[5] = exponent;
  o[6] = __builtin_isnormal(a) + 2 * __builtin_isfinite(b);
  for (u32 k = 0; k < n && u < 50.0f; k++) u = u * u + 2.0f;
  o[7] = bits32(u);
  put64(o + 8, result(a / b));
  put64(o + 10, result(sqrt64(a)));
  put64(o + 12, result(__builtin_round((double)f)));
  put64(o + 14, result(__builtin_copysign(2.0, b) / a));
}
