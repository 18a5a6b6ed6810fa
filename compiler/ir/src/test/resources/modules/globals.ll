source_filename = "glo\22bals.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".text"
module asm "nop"

%0 = type { i8, ptr }
%outer = type <{ %inner, [2 x <4 x float>], {} }>
%inner = type { i1, i129 }
%"odd name" = type opaque

$group = comdat largest
$self = comdat any

@0 = private unnamed_addr constant [5 x i8] c"a\00\\\22\FF", align 1
@"caf\C3\A9 1" = internal thread_local(initialexec) global %0 { i8 -1, ptr @0 }, section ".own", comdat($group)
@self = linkonce_odr hidden global %outer zeroinitializer, comdat, align 64, !type !0, !type !1
@elsewhere = external addrspace(3) externally_initialized global %"odd name", code_model "large", no_sanitize_address
@maybe = extern_weak dso_local global i32 #0
@wide = global %inner { i1 true, i129 -340282366920938463463374607431768211455 }
@halves = global { half, bfloat, half } { half 1.5, bfloat 0xR7FC1, half 0x3E70000000000000 }
@floats = global [5 x float] [float 1.0e+10, float -0.0, float 0x3FB99999A0000000, float 0x7FF4000000000000, float 0x36A0000000000000]
@doubles = global <3 x double> <double 1.234567, double 0x1, double -1.0e-300>
@longer = global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xKC000C90FDAA22168C235, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@lanes = global { <4 x i16>, <2 x ptr>, <2 x i8> } { <4 x i16> splat (i16 7), <2 x ptr> <ptr @wide, ptr @wide>, <2 x i8> <i8 undef, i8 poison> }
@offset = global i32 trunc (i64 sub (i64 ptrtoint (ptr @wide to i64), i64 ptrtoint (ptr dso_local_equivalent @resolver to i64)) to i32)
@inside = global ptr getelementptr inbounds nuw inrange(-4, 8) ([5 x float], ptr @floats, i64 0, i64 1)
@cast = global [2 x ptr] [ptr addrspacecast (ptr addrspace(3) @elsewhere to ptr), ptr no_cfi @resolver]
@llvm.used = appending global [1 x ptr] [ptr @wide], section "llvm.metadata"

@second = weak alias float, getelementptr (float, ptr @floats, i64 1)
@chosen = ifunc void (), ptr @resolver

define protected ptr @resolver() unnamed_addr section ".init" align 32 gc "shadow-stack" prefix i32 1 prologue i8 -112 {
  ret ptr null
}

declare cc 11 noundef range(i32 -1, 7) i32 @attributes(ptr dereferenceable(9) align 16 captures(address, ret: address, provenance), ptr byval([3 x i8]) initializes((0, 1), (2, 3)), float nofpclass(nan pinf), i64 "key"="value", ...) #1
declare target("spirv.Image", void, 0, 1) @opaque(<vscale x 2 x i64>)

attributes #0 = { "bss-section"=".zero" }
attributes #1 = { allockind("alloc,zeroed") allocsize(3) alignstack=16 memory(read, argmem: readwrite, errnomem: none) uwtable(sync) vscale_range(1,4) }

!named\20list = !{!0, !2}
!0 = !{i64 0, !"first"}
!1 = !{i64 8, !"second"}
!2 = distinct !{!2, null, !{ptr @wide}}
