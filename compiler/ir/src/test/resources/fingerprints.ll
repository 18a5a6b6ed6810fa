; Every opcode, predicate, ordering, atomic operation and kind of constant, for GoldenFingerprintsTest.
; Add functions for new ones, and leave these as they are.

define void @predicates(i32 %x, float %y) {
  %f_false = fcmp false float %y, 1.0
  %f_oeq = fcmp oeq float %y, 1.0
  %f_ogt = fcmp ogt float %y, 1.0
  %f_oge = fcmp oge float %y, 1.0
  %f_olt = fcmp olt float %y, 1.0
  %f_ole = fcmp ole float %y, 1.0
  %f_one = fcmp one float %y, 1.0
  %f_ord = fcmp ord float %y, 1.0
  %f_uno = fcmp uno float %y, 1.0
  %f_ueq = fcmp ueq float %y, 1.0
  %f_ugt = fcmp ugt float %y, 1.0
  %f_uge = fcmp uge float %y, 1.0
  %f_ult = fcmp ult float %y, 1.0
  %f_ule = fcmp ule float %y, 1.0
  %f_une = fcmp une float %y, 1.0
  %f_true = fcmp true float %y, 1.0
  %eq = icmp eq i32 %x, 1
  %ne = icmp ne i32 %x, 1
  %ugt = icmp ugt i32 %x, 1
  %uge = icmp uge i32 %x, 1
  %ult = icmp ult i32 %x, 1
  %ule = icmp ule i32 %x, 1
  %sgt = icmp sgt i32 %x, 1
  %sge = icmp sge i32 %x, 1
  %slt = icmp slt i32 %x, 1
  %sle = icmp sle i32 %x, 1
  ret void
}

define void @atomics(ptr %p) {
  %unordered = load atomic i32, ptr %p unordered, align 4
  fence acquire
  fence release
  fence acq_rel
  fence seq_cst
  %xchg = atomicrmw xchg ptr %p, i32 1 monotonic
  %add = atomicrmw add ptr %p, i32 1 monotonic
  %sub = atomicrmw sub ptr %p, i32 1 monotonic
  %and = atomicrmw and ptr %p, i32 1 monotonic
  %nand = atomicrmw nand ptr %p, i32 1 monotonic
  %or = atomicrmw or ptr %p, i32 1 monotonic
  %xor = atomicrmw xor ptr %p, i32 1 monotonic
  %max = atomicrmw max ptr %p, i32 1 monotonic
  %min = atomicrmw min ptr %p, i32 1 monotonic
  %umax = atomicrmw umax ptr %p, i32 1 monotonic
  %umin = atomicrmw umin ptr %p, i32 1 monotonic
  %fadd = atomicrmw fadd ptr %p, float 1.0 monotonic
  %fsub = atomicrmw fsub ptr %p, float 1.0 monotonic
  %fmax = atomicrmw fmax ptr %p, float 1.0 monotonic
  %fmin = atomicrmw fmin ptr %p, float 1.0 monotonic
  %uinc_wrap = atomicrmw uinc_wrap ptr %p, i32 1 monotonic
  %udec_wrap = atomicrmw udec_wrap ptr %p, i32 1 monotonic
  %usub_cond = atomicrmw usub_cond ptr %p, i32 1 monotonic
  %usub_sat = atomicrmw usub_sat ptr %p, i32 1 monotonic
  %fmaximum = atomicrmw fmaximum ptr %p, float 1.0 monotonic
  %fminimum = atomicrmw fminimum ptr %p, float 1.0 monotonic
  ret void
}

define void @operations(i32 %x, float %y, ptr %p, double %d) {
  %sub = sub i32 %x, 3
  %mul = mul i32 %x, 3
  %udiv = udiv i32 %x, 3
  %sdiv = sdiv i32 %x, 3
  %urem = urem i32 %x, 3
  %srem = srem i32 %x, 3
  %shl = shl i32 %x, 3
  %lshr = lshr i32 %x, 3
  %and = and i32 %x, 3
  %xor = xor i32 %x, 3
  %fadd = fadd float %y, 3.0
  %fsub = fsub float %y, 3.0
  %fdiv = fdiv float %y, 3.0
  %sext = sext i32 %x to i64
  %fptrunc = fptrunc double %d to half
  %fpext = fpext float %y to fp128
  %fptoui = fptoui float %y to i32
  %uitofp = uitofp i32 %x to bfloat
  %sitofp = sitofp i32 %x to x86_fp80
  %ptrtoint = ptrtoint ptr %p to i64
  %ptrtoaddr = ptrtoaddr ptr %p to i64
  %inttoptr = inttoptr i32 %x to ptr
  %addrspacecast = addrspacecast ptr %p to ptr addrspace(1)
  br label %end
end:
  ret void
}

@text = private constant [3 x i8] c"ab\00"

define void @constants(ptr noalias %p) nounwind "key"="value" {
  store i128 170141183460469231731687303715884105727, ptr %p
  store [2 x i8] c"xy", ptr %p
  store ptr @text, ptr %p
  store ptr null, ptr %p
  store i8 undef, ptr %p
  store i8 poison, ptr %p
  store <4 x i32> splat (i32 7), ptr %p
  store <{ i8, float }> <{ i8 1, float 2.0 }>, ptr %p
  store ptr getelementptr inbounds (i8, ptr @targets, i64 4), ptr %p
  store i64 add (i64 ptrtoint (ptr @targets to i64), i64 1), ptr %p
  store ptr dso_local_equivalent @print, ptr %p
  store ptr no_cfi @print, ptr %p
  store ptr blockaddress(@constants, %end), ptr %p
  br label %end
end:
  ret void
}

@targets = constant [1 x ptr] [ptr blockaddress(@branches, %far)]

define i64 @arithmetic(i32 %a, <2 x float> %v, double %0) {
  %sum = add nuw nsw i32 %a, 1
  %"two words" = ashr exact i32 %sum, 2
  %2 = or disjoint i32 %"two words", -2147483648
  %narrow = trunc nuw i32 %2 to i8
  %wide = zext nneg i8 %narrow to i64
  %product = fmul nnan arcp <2 x float> %v, <float 1.0, float 2.0>
  %negated = fneg fast <2 x float> %product
  %less = fcmp ninf ult <2 x float> %v, %negated
  %picked = select nsz <2 x i1> %less, <2 x float> %v, <2 x float> zeroinitializer
  %mixed = shufflevector <2 x float> %picked, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 3>
  %lane = extractelement <3 x float> %mixed, i8 %narrow
  %back = insertelement <2 x float> %v, float %lane, i64 0
  %bits = bitcast <2 x float> %back to i64
  %pair = insertvalue { i8, [2 x i64] } undef, i64 %bits, 1, 1
  %part = extractvalue { i8, [2 x i64] } %pair, 1, 0
  %same = icmp samesign ule i64 %part, %wide
  %frozen = freeze i1 %same
  %rest = frem double %0, 3.0
  %whole = fptosi double %rest to i64
  ret i64 %whole
}

define void @memory(ptr %p, i64 %n, <2 x i64> %offsets, ...) {
  %slot = alloca [4 x i32], i64 %n, align 32
  %far = alloca i8, addrspace(5)
  %field = getelementptr nusw { i8, [4 x i16] }, ptr %p, i64 %n, i32 1, i64 2
  %many = getelementptr i8, ptr %p, <2 x i64> %offsets
  %value = load volatile i16, ptr %field, align 1, !range !0, !noundef !{}
  %seen = load atomic ptr, ptr %p syncscope("agent") acquire, align 8
  store atomic volatile i16 %value, ptr %seen seq_cst, align 2
  fence syncscope("singlethread") acq_rel
  %tried = cmpxchg weak volatile ptr %p, i64 %n, i64 0 release monotonic, align 16
  %old = atomicrmw fmax ptr %p, float 1.0 monotonic
  %next = va_arg ptr %slot, double
  ret void
}

define i32 @branches(i32 %x, ptr %where) {
entry:
  switch i32 %x, label %loop [ i32 1, label %done
                               i32 -2, label %done ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %far ]
  indirectbr ptr %where, [label %far, label %done]
far:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %x
  br i1 %more, label %loop, label %0, !llvm.loop !1
0:
  callbr void asm sideeffect "jmp ${0:l}", "!i,~{memory}"() to label %done [label %never]
never:
  unreachable
done:
  %result = phi i32 [ 1, %entry ], [ 1, %entry ], [ %i, %loop ], [ %next, %0 ]
  ret i32 %result
}

declare i32 @print(ptr, ...)
declare i32 @personality(...)
declare double @llvm.experimental.constrained.sqrt.f64(double, metadata, metadata)

define double @calls(ptr %f, double %x) strictfp personality ptr @personality {
  %n = tail call i32 (ptr, ...) @print(ptr nonnull @targets, i8 signext 1, double %x) nounwind
  %y = notail call nnan fastcc double %f(i32 %n) [ "deopt"(i32 %n), "own"() ]
  %root = call double @llvm.experimental.constrained.sqrt.f64(double %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %z = invoke double %f(double %root) to label %fine unwind label %thrown
fine:
  %last = musttail call double @calls(ptr %f, double %z)
  ret double %last
thrown:
  %exception = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @targets]
  resume { ptr, i32 } %exception
}

define void @funclets(ptr %f) personality ptr @personality {
  invoke void %f() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %caught = catchpad within %switch [ptr null, i32 64]
  call void %f() [ "funclet"(token %caught) ]
  catchret from %caught to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

!0 = !{i16 0, i16 10}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
