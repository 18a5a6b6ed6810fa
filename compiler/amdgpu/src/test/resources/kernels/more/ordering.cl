// grid 128 1 1 group 64 1 1 n 5
// Acquire and release, global memory across a barrier, and the updates that need a loop.
#include "kernel.h"

#define AT(order) order, __MEMORY_SCOPE_WRKGRP

KERNEL void ordering(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
  SHARED float total;
  SHARED u64 lowest;
  u32 i = global_id(0), other = i ^ 32, before = out[other];
  if (local_id(0) == 0) total = 0, lowest = ~(u64)0;
  barrier();
  out[i] = in[i];
  __scoped_atomic_fetch_add(&total, (float)(in[i] & 15), AT(__ATOMIC_ACQ_REL));
  __scoped_atomic_fetch_min(&lowest, join(in[i], in[128 + i]), AT(__ATOMIC_RELEASE));
  __scoped_atomic_fetch_max((GLOBAL float *)&out[900], unit(in[i]), RELAXED);
  __atomic_fetch_sub(&out[901], i, __ATOMIC_SEQ_CST);
  u32 old = __atomic_exchange_n(&out[1024 + i], n, __ATOMIC_ACQUIRE);
  __atomic_fetch_nand(&out[1024 + i], old, __ATOMIC_RELAXED);
  __scoped_atomic_fetch_add((GLOBAL u8 *)&out[910] + i % 7, (u8)in[i], RELAXED);
  __scoped_atomic_fetch_max((GLOBAL any_i16 *)&out[920] + i % 3, (i16)in[i], RELAXED);
  barrier();
  out[128 + i] = before + out[other] + out[64 * group_id(0) + n] + (u32)total;
  put64(out + 256 + 2 * i, __scoped_atomic_load_n(&lowest, AT(__ATOMIC_ACQUIRE)));
  *(GLOBAL volatile u32 *)&out[512 + i] = *(GLOBAL const volatile u32 *)&in[n];
}
