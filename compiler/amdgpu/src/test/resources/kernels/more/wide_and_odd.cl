// grid 64 1 1 group 32 1 1 n 37
// Uniform 64-bit division, 128-bit and odd widths, overflow, saturation, short vectors and packed fields.
#include "kernel.h"

typedef u8 u8x4 __attribute__((ext_vector_type(4)));
typedef i16 i16x3 __attribute__((ext_vector_type(3)));
typedef struct __attribute__((packed)) { u8 tag; u64 value; u16 check; } Packed;

KERNEL void wide_and_odd(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  SHARED Packed records[32];
  u32 i = global_id(0), l = local_id(0), w = in[i], small;
  u64 a = join(w, in[64 + i]), g = join(in[200 + group_id(0)], in[210]), large;
  GLOBAL u32 *o = out + 32 * i;
  put64(o, g / (g >> (n & 63)) + (u64)((i64)~g % (i64)n));
  put64(o + 2, (u64)(((unsigned __int128)a * g + w) >> 61));
  put64(o + 4, (u64)((__int128)(i64)a * (i64)g >> 64));
  o[6] = __builtin_mul_overflow(w >> 15, in[i + 1] >> 16, &small) + 2 * __builtin_add_overflow(a, g, &large);
  o[7] = __builtin_elementwise_add_sat((i32)w, (i32)g) ^ __builtin_elementwise_sub_sat(w, (u32)g);
  o[8] = (u32)((_BitInt(23))(w >> 12) / (_BitInt(23))(0 - (i32)n));
  u8x4 bytes = __builtin_bit_cast(u8x4, w);
  o[9] = __builtin_bit_cast(u32, bytes.wzyx * bytes + (bytes >> 3));
  i16x3 shorts = __builtin_convertvector(bytes.xyz, i16x3) - (i16)100;
  o[10] = __builtin_reduce_max(shorts) * shorts[w % 3];
  put64(o + 12, __builtin_bswap64(a) ^ __builtin_bitreverse64(g) ^ __builtin_rotateright64(a, w));
  o[14] = __builtin_bswap16((u16)w) + __builtin_ctzg(a << (w & 63), 64) + __builtin_clzg((u16)(w >> l), 16);
  o[15] = (i64)g < (i64)(g << n) ? __builtin_popcountg(g) : 99;
  records[l].tag = (u8)w, records[l].value = a, records[l].check = (u16)i;
  barrier();
  put64(o + 16, records[31 - l].value + records[n & 31].check);
  __builtin_memset(o + 18, (u8)w, w % 17);
  __builtin_memmove((GLOBAL u8 *)(o + 24), (GLOBAL const u8 *)o + (w & 3), w % 29);
}
