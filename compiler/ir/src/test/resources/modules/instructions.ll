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
