; PASSES: instcombine
; ARGUMENTS: i32 %x, i32 %y, i32 %z, i8 %b, i1 %c, i1 %d, ptr %p, i32 noundef %n
target datalayout = "e-i64:64-n8:16:32:64"
declare void @use(i32)
@table = constant [4 x i8] c"\01\02\03\04"
@pairs = constant [4 x i32] [i32 1, i32 2, i32 1, i32 3]

; REWRITE: bitwise-redundant
  %a = and i32 %x, %y
  %r = or i32 %a, [[%x|%z]]
  ret i32 %r

; REWRITE: collect-terms
  %a = mul i32 %x, 3
  %e = add i32 %a, %y
  %m = mul i32 [[%x|%z]], 5
  %r = add i32 %e, %m
  ret i32 %r

; REWRITE: constant-fold
  %r = add i32 [[2|%x]], 3
  ret i32 %r

; REWRITE: constant-to-the-right
  %r = [[add|sub]] i32 7, %x
  ret i32 %r

; REWRITE: dead-instruction
  %a = add i32 %x, %y
  ret i32 [[%x|%a]]

; REWRITE: implied-condition
  %a = icmp ult i32 %x, 5
  %e = icmp ult i32 [[%x|%y]], 9
  %r = and i1 %a, %e
  ret i1 %r

; REWRITE: known-bits-unchanged
  %a = lshr i32 %x, 29
  %o = or i32 %y, [[7|6]]
  %r = and i32 %a, %o
  ret i32 %r

; REWRITE: known-value
  %a = shl i32 %x, 4
  %r = and i32 %a, [[15|31]]
  ret i32 %r

; REWRITE: minimize-bitwise
  %a = and i32 %x, %y
  %o = or i32 %x, %y
  %r = [[xor|mul]] i32 %a, %o
  ret i32 %r

; REWRITE: operand-out-of-range
  %a = or i32 %y, [[32|16]]
  %r = shl i32 %x, %a
  ret i32 %r

; REWRITE: patterned-load
; PASSES: aggressive-instcombine
  %q = getelementptr inbounds [[i64|i32]], ptr @pairs, i32 %x
  %r = load i32, ptr %q
  ret i32 %r

; REWRITE: poison-operand
  %r = add i32 %x, [[poison|undef]]
  ret i32 %r

; REWRITE: undef-operand
  %r = mul i32 %x, [[undef|poison]]
  ret i32 %r

; REWRITE: urem-by-pow2
  %a = shl i32 [[1|3]], %y
  %r = urem i32 %x, %a
  ret i32 %r

; REWRITE: checked-mul-zero
  %r = call { i32, i1 } @llvm.umul.with.overflow(i32 %x, i32 [[0|3]])
  ret { i32, i1 } %r

; REWRITE: compare-extremum
  %m = call i32 @llvm.smin(i32 %x, i32 [[9|%z]])
  %bound = and i32 %y, 7
  %r = icmp slt i32 %m, %bound
  ret i1 %r

; REWRITE: infer-flags
  %a = lshr i32 %x, [[2|%y]]
  %r = add i32 %a, 1
  ret i32 %r

; REWRITE: never-overflows
  %a = lshr i32 %x, [[1|%y]]
  %s = call { i32, i1 } @llvm.uadd.with.overflow(i32 %a, i32 5)
  %r = extractvalue { i32, i1 } %s, 1
  ret i1 %r

; REWRITE: never-saturates
  %a = lshr i32 %x, 1
  %r = call i32 @llvm.uadd.sat(i32 %a, i32 [[5|-5]])
  ret i32 %r

; REWRITE: order-known
  %a = and i32 %x, 7
  %o = or i32 %y, [[8|4]]
  %r = call i32 @llvm.umin(i32 %a, i32 %o)
  ret i32 %r

; REWRITE: overflow-as-compare
  %s = call { i32, i1 } @llvm.[[u|s]]sub.with.overflow(i32 %x, i32 %y)
  %r = extractvalue { i32, i1 } %s, 1
  ret i1 %r

; REWRITE: overflow-to-saturation
  %s = call { i32, i1 } @llvm.uadd.with.overflow(i32 %x, i32 %y)
  %v = extractvalue { i32, i1 } %s, 0
  %o = extractvalue { i32, i1 } %s, 1
  %r = select i1 %o, i32 [[-1|0]], i32 %v
  ret i32 %r

; REWRITE: overflow-without-division
  %m = mul i32 %x, %y
  %q = udiv i32 %m, %x
  %r = icmp ne i32 %q, [[%y|%z]]
  ret i1 %r

; REWRITE: sink-negation
  %a = select i1 %c, i32 3, i32 5
  %m = [[shl|udiv]] i32 %a, %y
  %r = sub i32 0, %m
  ret i32 %r

; REWRITE: unchecked-arithmetic
  %s = call { i32, i1 } @llvm.sadd.with.overflow(i32 %x, i32 %y)
  %r = extractvalue { i32, i1 } %s, [[0|1]]
  ret [[i32|i1]] %r

; REWRITE: bitcast-round-trip
  %a = bitcast i32 %x to <2 x i16>
  %r = bitcast <2 x i16> %a to [[i32|float]]
  ret [[i32|float]] %r

; REWRITE: bitcast-twice
  %a = bitcast i32 %x to <2 x i16>
  %r = bitcast <2 x i16> %a to [[float|i32]]
  ret [[float|i32]] %r

; REWRITE: bitreverse-idiom
  %low = and i8 %b, 85
  %high = and i8 %b, 170
  %up = shl i8 %low, 1
  %down = lshr i8 %high, 1
  %pairs = or i8 %up, %down
  %low2 = and i8 %pairs, 51
  %high2 = and i8 %pairs, 204
  %up2 = shl i8 %low2, 2
  %down2 = lshr i8 %high2, 2
  %fours = or i8 %up2, %down2
  %r0 = and i8 %fours, 15
  %r1 = and i8 %fours, [[240|112]]
  %up4 = shl i8 %r0, 4
  %down4 = lshr i8 %r1, 4
  %r = or i8 %up4, %down4
  ret i8 %r

; REWRITE: bswap-idiom
  %b0 = shl i32 %x, 24
  %s1 = shl i32 %x, 8
  %b1 = and i32 %s1, 16711680
  %s2 = lshr i32 %x, 8
  %b2 = and i32 %s2, 65280
  %b3 = lshr i32 [[%x|%y]], 24
  %o1 = or i32 %b0, %b1
  %o2 = or i32 %o1, %b2
  %r = or i32 %o2, %b3
  ret i32 %r

; REWRITE: demanded-bits
  %a = or i32 %x, [[3|259]]
  %r = lshr i32 %a, [[4|%y]]
  ret i32 %r

; REWRITE: freeze-defined
  %r = freeze i32 [[%n|%x]]
  ret i32 %r

; REWRITE: freeze-operand
  %a = add nsw i32 %x, [[1|%y]]
  %r = freeze i32 %a
  ret i32 %r

; REWRITE: invert-both-operands
  %a = xor i32 %x, -1
  %e = [[xor i32 %y, -1|mul i32 %y, %y]]
  %m = select i1 %c, i32 %e, i32 [[7|%z]]
  %r = sub i32 %a, %m
  ret i32 %r

; REWRITE: load-as-cast-type
  %v = load [[|volatile ]]i32, ptr %p
  %r = bitcast i32 %v to float
  ret float %r

; REWRITE: narrow-expression
  %w = zext i8 %b to i32
  %m = mul i32 %w, %w
  %a = [[add|udiv]] i32 %m, 7
  %r = trunc i32 %a to i8
  ret i8 %r

; REWRITE: sink-not
  %a = xor i32 %x, -1
  %s = select i1 %c, i32 %a, i32 [[5|%y]]
  %r = xor i32 %s, -1
  ret i32 %r

; REWRITE: compare-dominated
  %small = icmp ult i32 %x, %y
  br i1 %small, label %then, label %else
then:
  %r = icmp ule i32 %x, [[%y|%z]]
  ret i1 %r
else:
  ret i1 %c

; REWRITE: compare-known
  %a = and i32 %x, 7
  %r = icmp ult i32 %a, [[8|5]]
  ret i1 %r

; REWRITE: compare-one-value
  %a = call i32 @llvm.ctpop(i32 %x)
  call void @use(i32 %a)
  %r = icmp ugt i32 %a, [[31|20]]
  ret i1 %r

; REWRITE: compare-solved
  %a = udiv i32 %x, [[10|%y]]
  %r = icmp ult i32 %a, 5
  ret i1 %r

; REWRITE: compare-sub-zero
  %a = sub i32 %x, %y
  call void @use(i32 %a)
  %r = icmp eq i32 %a, [[0|1]]
  ret i1 %r

; REWRITE: compare-table-entry
  %i = zext i32 %x to i64
  %q = getelementptr inbounds i8, ptr [[@table|%p]], i64 %i
  %v = load i8, ptr %q
  %r = icmp ult i8 %v, 3
  ret i1 %r

; REWRITE: boolean-cases
  %u = zext i1 %c to i32
  %v = zext i1 %d to i32
  %s = add i32 %u, [[%v|%x]]
  %r = icmp eq i32 %s, 2
  ret i1 %r

; REWRITE: logic-to-bitwise
  %a = icmp ne i32 %x, %y
  %e = icmp sgt i32 [[%x|%z]], 5
  %r = select i1 %a, i1 %e, i1 false
  ret i1 %r

; REWRITE: merge-compares
  %a = icmp ugt i32 %x, 5
  %e = icmp ult i32 [[%x|%y]], 9
  %r = and i1 %a, %e
  ret i1 %r

; REWRITE: operand-under-condition
  %s = select i1 [[%c|%d]], i32 %x, i32 %y
  %a = mul i32 %s, %z
  %r = select i1 %c, i32 %a, i32 %n
  ret i32 %r

; REWRITE: select-arm-under-condition
  %e = icmp [[eq|ult]] i32 %x, 7
  %a = mul i32 %x, %x
  %r = select i1 %e, i32 %a, i32 %y
  ret i32 %r

; REWRITE: select-drop-flags
  %e = icmp eq i32 %x, [[-1|-2]]
  %a = add nuw i32 %x, 1
  %r = select i1 %e, i32 0, i32 %a
  ret i32 %r

; REWRITE: select-equal-arms
  %e = icmp [[eq|ult]] i32 %x, 0
  %a = or i32 %x, %y
  %r = select i1 %e, i32 %y, i32 %a
  ret i32 %r

; REWRITE: select-factor-arms
  %a = mul i32 %x, %z
  %e = mul i32 %y, [[%z|%n]]
  %r = select i1 %c, i32 %a, i32 %e
  ret i32 %r

; REWRITE: select-invert-condition
  %e = icmp [[ne|eq]] i32 %x, 3
  %r = select i1 %e, i32 %y, i32 %z
  ret i32 %r

; REWRITE: select-known-condition
  %r = select i1 [[true|%c]], i32 %x, i32 %y
  ret i32 %r

; REWRITE: select-same-arms
  %r = select i1 %c, i32 %x, i32 [[%x|%y]]
  ret i32 %r

; REWRITE: commutes-over-selects
  %a = select i1 %c, i32 %x, i32 %y
  %e = select i1 %c, i32 %y, i32 %x
  %r = [[mul|sub]] i32 %a, %e
  ret i32 %r

; REWRITE: operation-into-select
  %a = select i1 %c, i32 [[3|%x]], i32 [[10|%y]]
  %r = mul i32 %a, 7
  ret i32 %r
