; PASSES: default<O2>
; ARGUMENTS: ptr noalias %p, ptr noalias %q, i64 %n, i32 %x, i32 %y, i1 %c
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"
@shared = global i64 0
declare void @use(i64)
!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}

; REWRITE: carry-store
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %w = mul i32 %v, %x
  %to = getelementptr inbounds i32, ptr %at, i64 [[1|%n]]
  store i32 %w, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: delete-loop
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  [[|call void @use(i64 %i)]]
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: exit-value
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = [[add|mul]] i32 %sum, %x
  [[|call void @use(i64 %i)]]
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i32 %more

; REWRITE: gather-entries
; PASSES: loop-simplify
entry:
  br i1 %c, label %other, label [[%loop|%done]]
other:
  call void @use(i64 0)
  br label %loop
loop:
  %i = phi i64 [ 0, %other ], [[[ 1, %entry ],|]] [ %next, %loop ]
  store volatile i64 %i, ptr %p
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: hoist-expression
; PASSES: licm
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = mul i64 %n, [[%n|%i]]
  call void @use(i64 %v)
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: hoist-load
; PASSES: licm
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr [[%q|%p]]
  %w = add i32 %v, 1
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %w, ptr %at
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: loop-to-memcpy
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %v = load [[|volatile]] i32, ptr %from
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %v, ptr %at
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: loop-to-memset
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 [[0|1]], ptr %at
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: move-exit-test
; PASSES: loop-reduce
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds [3 x i32], ptr %p, i64 %i
  store i32 %x, ptr %at
  [[|call void @use(i64 %i)]]
  %next = add nuw nsw i64 %i, 1
  %go = icmp ne i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: peel-loop
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = phi i1 [ true, %entry ], [ [[false|%go]], %loop ]
  %v = select i1 %first, i64 %n, i64 %i
  store volatile i64 %v, ptr %p
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: promote-loads
; PASSES: licm
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %v = load [[|volatile]] i64, ptr @shared
  %small = icmp ult i64 %v, %i
  br i1 %small, label %then, label %latch
then:
  store i64 %i, ptr @shared
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: promote-location
; PASSES: licm
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr %p
  %w = add i64 %v, %i
  store [[|volatile]] i64 %w, ptr %p
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: reduce-address
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = mul i64 %i, [[%n|%i]]
  %at = getelementptr inbounds [3 x i32], ptr %p, i64 %k
  store volatile i32 %x, ptr %at
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: rotate-loop
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i64 %i, %n
  br i1 [[%go|true]], label %body, label %done
body:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  br label %loop
done:
  ret void

; REWRITE: unroll-by-factor
; PASSES: loop-unroll
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %i, ptr %at
  %next = add nuw nsw i64 %i, 1
  %go = icmp ne i64 %next, %n
  br i1 %go, label %loop, label %done, !llvm.loop [[!0|!1]]
done:
  ret void

; REWRITE: unroll-fully
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, [[3|%n]]
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: unroll-with-tests
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load volatile i64, ptr %p
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %v
  br i1 %go, label %loop, label %done[[, !llvm.loop !0|]]
done:
  ret void

; REWRITE: unswitch-loop
; PASSES: default<O3>
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  store volatile i64 %i, ptr %p
  %odd = trunc i64 %i to i1
  br i1 [[%c|%odd]], label %then, label %latch
then:
  store volatile i64 %i, ptr %q
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: widen-counter
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  store volatile i32 %y, ptr %at
  %next = add [[nsw i32 %i, 1|i32 %i, %y]]
  %go = icmp slt i32 %next, %x
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: vectorize-loop
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %w = add i32 %v, %x
  store [[|volatile]] i32 %w, ptr %at
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void

; REWRITE: vectorize-phis
; PASSES: slp-vectorizer
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = phi double [ 0.0, %entry ], [ %a2, %loop ]
  %b = phi double [ 0.0, %entry ], [ %b2, %loop ]
  %at = getelementptr inbounds [2 x double], ptr %p, i64 %i
  %second = getelementptr inbounds i8, ptr %at, i64 8
  %u = load [[|volatile]] double, ptr %at
  %v = load double, ptr %second
  %uu = fmul double %u, %u
  %vv = fmul double %v, %v
  %a2 = fadd double %a, %uu
  %b2 = [[fadd|fdiv]] double %b, %vv
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret double %a2

; REWRITE: vectorize-reduction
; PASSES: slp-vectorizer
  %p1 = getelementptr inbounds i8, ptr %p, i64 [[4|12]]
  %p2 = getelementptr inbounds i8, ptr %p, i64 [[8|24]]
  %p3 = getelementptr inbounds i8, ptr %p, i64 [[12|36]]
  %p4 = getelementptr inbounds i8, ptr %p, i64 [[16|48]]
  %p5 = getelementptr inbounds i8, ptr %p, i64 [[20|60]]
  %p6 = getelementptr inbounds i8, ptr %p, i64 [[24|72]]
  %p7 = getelementptr inbounds i8, ptr %p, i64 [[28|84]]
  %s0 = load i32, ptr %p
  %v1 = load i32, ptr %p1
  %s1 = add i32 %s0, %v1
  %v2 = load i32, ptr %p2
  %s2 = add i32 %s1, %v2
  %v3 = load i32, ptr %p3
  %s3 = add i32 %s2, %v3
  %v4 = load i32, ptr %p4
  %s4 = add i32 %s3, %v4
  %v5 = load i32, ptr %p5
  %s5 = add i32 %s4, %v5
  %v6 = load i32, ptr %p6
  %s6 = add i32 %s5, %v6
  %v7 = load i32, ptr %p7
  %s7 = add i32 %s6, %v7
  ret i32 %s7

; REWRITE: vectorize-stores
; PASSES: slp-vectorizer
  %p1 = getelementptr inbounds i8, ptr %p, i64 [[8|16]]
  %q1 = getelementptr inbounds i8, ptr %q, i64 8
  %a = load double, ptr %q
  %b = load double, ptr %q1
  %u = fmul double %a, %a
  %v = fmul double %b, %b
  store double %u, ptr %p
  store double %v, ptr %p1
  ret void
