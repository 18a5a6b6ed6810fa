; Poison, undef, traps and the choices of floating point.

define i8 @doubling(i8 %x) {
  %r = mul nsw i8 %x, 2
  ret i8 %r
}
define i8 @doubling.proved(i8 %x) {
  %r = shl nsw i8 %x, 1
  ret i8 %r
}
define i8 @doubling.refuted(i8 %x) {
  %r = shl nuw i8 %x, 1
  ret i8 %r
}

define i1 @logical(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @logical.proved(i1 %a, i1 %b) {
  %f = freeze i1 %b
  %r = and i1 %a, %f
  ret i1 %r
}
define i1 @logical.refuted(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i8 @anything(i8 %x) {
  %r = add i8 undef, %x
  ret i8 %r
}
define i8 @anything.proved(i8 %x) {
  ret i8 undef
}
define i8 @anything.refuted(i8 %x) {
  ret i8 poison
}

define i8 @frozen() {
  %r = freeze i8 undef
  ret i8 %r
}
define i8 @frozen.proved() {
  ret i8 42
}
define i8 @frozen.refuted() {
  ret i8 undef
}

define i32 @guarded(i32 %x, i32 %y) {
  %zero = icmp eq i32 %y, 0
  br i1 %zero, label %done, label %divide
divide:
  %q = udiv i32 %x, %y
  br label %done
done:
  %r = phi i32 [ 0, %0 ], [ %q, %divide ]
  ret i32 %r
}
define i32 @guarded.refuted(i32 %x, i32 %y) {
  %zero = icmp eq i32 %y, 0
  %q = udiv i32 %x, %y
  %r = select i1 %zero, i32 0, i32 %q
  ret i32 %r
}

define <2 x i8> @lanes(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}
define <2 x i8> @lanes.refuted(<2 x i8> %v) {
  %whole = bitcast <2 x i8> %v to i16
  %swapped = call i16 @llvm.bswap.i16(i16 %whole)
  %r = bitcast i16 %swapped to <2 x i8>
  ret <2 x i8> %r
}

define float @zero(float %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}
define float @zero.proved(float %x) {
  ret float %x
}

define i1 @overflow(i32 %x, i32 %y) {
  %both = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue { i32, i1 } %both, 1
  ret i1 %r
}
define i1 @overflow.proved(i32 %x, i32 %y) {
  %r = icmp ult i32 %x, %y
  ret i1 %r
}
define range(i1 0, 1) i1 @overflow.refuted(i32 %x, i32 %y) {
  %r = icmp ult i32 %x, %y
  ret i1 %r
}

; An undef is even when it is shifted, and anything when it is added to itself.
define i8 @even(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @even.refuted(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
