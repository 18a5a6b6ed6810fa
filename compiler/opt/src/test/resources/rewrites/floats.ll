; PASSES: instcombine
; ARGUMENTS: float %x, float %y, i16 %i, i32 %j, i1 %c
declare float @floorf(float) memory(none) nounwind willreturn

; REWRITE: bits-of-converted
  %a = [[sitofp i16 %i|fptrunc double 1.0]] to float
  %b = bitcast float %a to i32
  %r = icmp slt i32 %b, 0
  ret i1 %r

; REWRITE: bits-to-class-test
  %b = bitcast float %x to i32
  %r = icmp eq i32 %b, [[2139095040|2139095039]]
  ret i1 %r

; REWRITE: canonicalize-identity
  %a = call float @llvm.canonicalize(float %x)
  %r = call float @llvm.canonicalize(float [[%a|%y]])
  ret float %r

; REWRITE: class-decided
  %a = call float @llvm.fabs(float %x)
  %r = call i1 @llvm.is.fpclass(float %a, i32 [[8|256]])
  ret i1 %r

; REWRITE: class-test
  %r = call i1 @llvm.is.fpclass(float %x, i32 [[3|1]])
  ret i1 %r

; REWRITE: constrained-fold
define float @f() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv(float 1.0, float [[2.0|3.0]], metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret float %r
}

; REWRITE: constrained-unused
define void @f() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv(float 1.0, float [[2.0|0.0]], metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

; REWRITE: convert-once
  %a = sitofp [[i16 %i|i32 %j]] to float
  %r = fpext float %a to double
  ret double %r

; REWRITE: copysign-identity
  %r = call float @llvm.copysign(float %x, float [[%x|%y]])
  ret float %r

; REWRITE: copy-known-sign
  %r = call float @llvm.copysign(float %x, float [[2.0|%y]])
  ret float %r

; REWRITE: divide-by-constant
  %r = fdiv float %x, [[4.0|3.0]]
  ret float %r

; REWRITE: even-function
  %a = fneg float %x
  %r = call float @llvm.[[cos|exp]](float %a)
  ret float %r

; REWRITE: extremum-decided
  %r = call float @llvm.minimum(float %x, float [[%x|%y]])
  ret float %r

; REWRITE: fabs-identity
  %a = [[uitofp|sitofp]] i16 %i to float
  %r = call float @llvm.fabs(float %a)
  ret float %r

; REWRITE: fadd-identity
  %r = fadd float %x, [[-0.0|0.0]]
  ret float %r

; REWRITE: fcmp-decided
  %a = call float @llvm.fabs(float %x)
  %r = fcmp [[olt|ult]] float %a, 0.0
  ret i1 %r

; REWRITE: fcmp-of-canonicalize
  %a = call float @llvm.[[canonicalize|rint]](float %x)
  %r = fcmp olt float %a, %y
  ret i1 %r

; REWRITE: fcmp-of-fabs
  %a = call float @llvm.fabs(float %x)
  %r = fcmp oeq float %a, [[0.0|1.0]]
  ret i1 %r

; REWRITE: fcmp-of-fneg
  %a = fneg float %x
  %r = fcmp olt float %a, [[1.0|%y]]
  ret i1 %r

; REWRITE: fcmp-of-fpext
  %a = fpext float %x to double
  %r = fcmp olt double %a, [[0.5|0.1]]
  ret i1 %r

; REWRITE: fcmp-of-integer
  %a = sitofp [[i16 %i|i32 %j]] to float
  %r = fcmp oeq float %a, [[3.0|%x]]
  ret i1 %r

; REWRITE: fdiv-identity
  %r = fdiv [[nnan|]] float %x, %x
  ret float %r

; REWRITE: fmul-identity
  %r = fmul float %x, [[1.0|0.0]]
  ret float %r

; REWRITE: fptosi-identity
define i32 @f(float nofpclass([[norm|sub]]) %x) {
  %r = fptosi float %x to i32
  ret i32 %r
}

; REWRITE: fptoui-identity
define i32 @f(float nofpclass([[norm|sub]]) %x) {
  %r = fptoui float %x to i32
  ret i32 %r
}

; REWRITE: frem-identity
  %r = frem [[nnan|]] float 0.0, %x
  ret float %r

; REWRITE: fsub-identity
  %r = fsub float %x, [[0.0|-0.0]]
  ret float %r

; REWRITE: known-sign-bit
  %a = call float @llvm.[[fabs|rint]](float %x)
  %b = bitcast float %a to i32
  %r = icmp slt i32 %b, 0
  ret i1 %r

; REWRITE: ldexp-identity
  %r = call float @llvm.ldexp(float %x, i32 [[0|%j]])
  ret float %r

; REWRITE: library-to-intrinsic
  %r = call float @floorf(float %x) [[|nobuiltin]]
  ret float %r

; REWRITE: merge-bounds
  %a = call float @llvm.minimum(float %x, float 2.0)
  %r = call float @llvm.[[minimum|maximum]](float %a, float 1.0)
  ret float %r

; REWRITE: merge-class-tests
  %a = call i1 @llvm.is.fpclass(float %x, i32 1)
  %b = call i1 @llvm.is.fpclass(float [[%x|%y]], i32 8)
  %r = or i1 %a, %b
  ret i1 %r

; REWRITE: merge-factors
  %a = fmul [[reassoc nsz|]] float %x, 3.0
  %r = fmul [[reassoc nsz|]] float %a, 5.0
  ret float %r

; REWRITE: merge-fcmps
  %a = fcmp olt float %x, %y
  %b = fcmp oeq float %x, [[%y|1.0]]
  %r = or i1 %a, %b
  ret i1 %r

; REWRITE: merge-nan-test
  %a = fcmp uno float %x, 0.0
  %b = fcmp uno float %y, 0.0
  %r = [[or|and]] i1 %a, %b
  ret i1 %r

; REWRITE: nan-test
  %r = fcmp uno float %x, [[1.0|%y]]
  ret i1 %r

; REWRITE: narrow-float
  %a = fpext float %x to double
  %b = fmul double %a, [[3.0|0.1]]
  %r = fptrunc double %b to float
  ret float %r

; REWRITE: negate-constant
  %a = fmul float %x, [[3.0|%y]]
  %r = fneg float %a
  ret float %r

; REWRITE: not-of-float-test
  %a = fcmp olt float %x, %y
  %r = xor i1 %a, [[true|%c]]
  ret i1 %r

; REWRITE: power-trivial
  %r = call float @llvm.pow(float %x, float [[0.0|%y]])
  ret float %r

; REWRITE: round-whole
  %a = call float @llvm.[[ceil|sqrt]](float %x)
  %r = call float @llvm.floor(float %a)
  ret float %r

; REWRITE: select-equal-floats
  %e = fcmp oeq float %x, [[1.0|0.0]]
  %r = select i1 %e, float [[1.0|0.0]], float %x
  ret float %r

; REWRITE: select-to-fabs
  %e = fcmp olt float %x, 0.0
  %n = fneg float %x
  %r = select [[nnan nsz|]] i1 %e, float %n, float %x
  ret float %r

; REWRITE: sign-bit-operation
  %a = bitcast float %x to i32
  %b = xor i32 %a, [[-2147483648|1]]
  %r = bitcast i32 %b to float
  ret float %r

; REWRITE: small-power
  %r = call float @llvm.pow(float %x, float [[2.0|7.0]])
  ret float %r

; REWRITE: special-operand
  %r = fadd float %x, [[0x7FF8000000000000|1.0]]
  ret float %r
