; PASSES: instcombine
; ARGUMENTS: <2 x i8> %v, <2 x i8> %w, { i8, i8 } %s, i8 %x, i8 %y

; REWRITE: define-lanes
  %r = mul <2 x i8> %v, <i8 3, i8 [[poison|5]]>
  ret <2 x i8> %r

; REWRITE: aggregate-rebuilt
  %a = extractvalue { i8, i8 } %s, 0
  %r = insertvalue { i8, i8 } %s, i8 %a, [[0|1]]
  ret { i8, i8 } %r

; REWRITE: blend-constants
  %a = mul <2 x i8> %v, <i8 3, i8 5>
  %r = shufflevector <2 x i8> %a, <2 x i8> [[%v|%w]], <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r

; REWRITE: demanded-lanes
  %i = insertelement <2 x i8> %v, i8 %x, i32 1
  %a = mul <2 x i8> %i, %w
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> [[zeroinitializer|<i32 1, i32 0>]]
  ret <2 x i8> %r

; REWRITE: extract-at-source
  %a = [[add|mul]] <2 x i8> %v, [[<i8 1, i8 2>|%w]]
  %r = extractelement <2 x i8> %a, i32 1
  ret i8 %r

; REWRITE: extract-inserted
  %a = insertvalue { i8, i8 } %s, i8 %x, 0
  %r = extractvalue { i8, i8 } %a, [[0|1]]
  ret i8 %r

; REWRITE: extract-known-lane
  %a = insertelement <2 x i8> %v, i8 %x, i32 0
  %r = extractelement <2 x i8> %a, i32 [[0|1]]
  ret i8 %r

; REWRITE: extract-skips-insert
  %a = insertvalue { i8, i8 } %s, i8 %x, 0
  %r = extractvalue { i8, i8 } %a, [[1|0]]
  ret i8 %r

; REWRITE: insert-overwritten
  %a = insertvalue { i8, i8 } %s, i8 %x, 0
  %r = insertvalue { i8, i8 } %a, i8 %y, [[0|1]]
  ret { i8, i8 } %r

; REWRITE: lanes-constant
  %r = shufflevector <2 x i8> %v, <2 x i8> <i8 1, i8 2>, <2 x i32> <i32 3, i32 [[2|0]]>
  ret <2 x i8> %r

; REWRITE: lanes-in-place
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 [[1|3]]>
  ret <2 x i8> %r

; REWRITE: lane-out-of-range
  %r = extractelement <2 x i8> %v, i32 [[2|1]]
  ret i8 %r

; REWRITE: merge-lane-moves
  %a = extractelement <2 x i8> %w, i32 0
  %r = insertelement <2 x i8> %v, i8 [[%a|%x]], i32 1
  ret <2 x i8> %r

; REWRITE: operation-above-shuffles
  %a = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %b = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> <i32 1, i32 [[0|1]]>
  %r = mul <2 x i8> %a, %b
  ret <2 x i8> %r
