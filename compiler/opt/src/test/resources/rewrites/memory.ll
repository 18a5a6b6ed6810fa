; PASSES: instcombine
; ARGUMENTS: ptr %p, ptr %q, i64 %i, i64 %j, i32 %x, i1 %c
declare void @use(ptr)
@zeros = constant [8 x i32] zeroinitializer

; REWRITE: compare-base-with-null
  %a = getelementptr [[inbounds|]] i8, ptr %p, i64 %i
  %r = icmp eq ptr %a, null
  ret i1 %r

; REWRITE: compare-offsets
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr inbounds i32, ptr [[%p|%q]], i64 %j
  %r = icmp ult ptr %a, %b
  ret i1 %r

; REWRITE: compare-uncast
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %r = icmp ult i64 %a, [[%b|%i]]
  ret i1 %r

; REWRITE: gep-drop-zero
  %r = getelementptr [4 x i32], ptr %p, i64 [[0|%j]], i64 %i
  ret ptr %r

; REWRITE: gep-exact-quotient
  %n = sdiv [[exact|]] i64 %i, 12
  %r = getelementptr [3 x i32], ptr %p, i64 %n
  ret ptr %r

; REWRITE: gep-index-width
  %r = getelementptr i32, ptr %p, [[i32 %x|i64 %i]]
  ret ptr %r

; REWRITE: gep-merge-offsets
  %a = getelementptr i8, ptr %p, i64 [[4|%i]]
  %r = getelementptr i8, ptr %a, i64 8
  ret ptr %r

; REWRITE: gep-split-constant
  %n = add i64 %i, [[3|%j]]
  %r = getelementptr i32, ptr %p, i64 %n
  ret ptr %r

; REWRITE: gep-to-offset
  %r = getelementptr i32, ptr %p, i64 [[3|%i]]
  ret ptr %r

; REWRITE: gep-zero
  %r = getelementptr i32, ptr %p, i64 [[0|1]]
  ret ptr %r

; REWRITE: load-available
  store i32 %x, ptr %p
  store i32 1, ptr [[%p|%q]]
  %r = load i32, ptr %p
  ret i32 %r

; REWRITE: load-from-zeros
  %a = getelementptr i32, ptr [[@zeros|%p]], i64 %i
  %r = load i32, ptr %a
  ret i32 %r

; REWRITE: load-not-from-null
  %a = select i1 %c, ptr %p, ptr [[null|%q]]
  %r = load i32, ptr %a
  ret i32 %r

; REWRITE: pointer-difference
  %e = getelementptr i32, ptr [[%p|%q]], i64 %i
  %a = ptrtoint ptr %e to i64
  %b = ptrtoint ptr %p to i64
  %r = sub i64 %a, %b
  ret i64 %r

; REWRITE: pointer-round-trip
  %a = inttoptr i64 %i to ptr
  %r = ptrtoint ptr [[%a|%p]] to i64
  ret i64 %r

; REWRITE: store-of-loaded
  %v = load i32, ptr %p
  store i32 %v, ptr [[%p|%q]]
  ret void

; REWRITE: store-overwritten
  store i32 1, ptr %p
  store [[i32|i16]] 2, ptr %p
  ret void

; REWRITE: store-poison
  store i32 [[poison|undef]], ptr %p
  ret void

; REWRITE: unread-object
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @use(ptr [[%p|%slot]])
  ret void

; REWRITE: assume-true
  call void @llvm.assume(i1 [[true|%c]])
  ret void

; REWRITE: expect
  %r = call i32 @llvm.[[expect|smax]](i32 %x, i32 1)
  ret i32 %r

; REWRITE: is-constant
; PASSES: lower-constant-intrinsics
  %r = [[call i1 @llvm.is.constant(i32 %x)|icmp eq i32 %x, 0]]
  ret i1 %r

; REWRITE: lifetime-empty
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  [[|call void @use(ptr %slot)]]
  call void @llvm.lifetime.end(ptr %slot)
  ret void

; REWRITE: lifetime-of-nothing
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr [[poison|%slot]])
  call void @use(ptr %slot)
  ret void

; REWRITE: object-size
  %slot = alloca [12 x i8]
  %r = call i64 @llvm.objectsize(ptr [[%slot|%p]], i1 false, i1 true, i1 false)
  ret i64 %r

; REWRITE: small-copy
  call void @llvm.memcpy(ptr %p, ptr @zeros, i64 [[4|%i]], i1 false)
  ret void

; REWRITE: small-fill
  call void @llvm.memset(ptr %p, i8 1, i64 4, i1 [[false|true]])
  ret void

; REWRITE: transfer-nothing
  call void @llvm.memmove(ptr %p, ptr %q, i64 [[0|%i]], i1 false)
  ret void

; REWRITE: load-both-arms
; PASSES: sroa
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 1, ptr %b
  %either = select i1 %c, ptr %a, ptr %b
  %r = load [[|volatile]] i32, ptr %either
  ret i32 %r

; REWRITE: promote-alloca
; PASSES: sroa
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @use(ptr [[%p|%slot]])
  %r = load i32, ptr %slot
  ret i32 %r

; REWRITE: split-alloca
; PASSES: sroa
  %slot = alloca [2 x i32]
  %second = getelementptr i32, ptr %slot, i64 [[1|%i]]
  store i32 %x, ptr %slot
  store i32 1, ptr %second
  %r = load i32, ptr %slot
  ret i32 %r

; REWRITE: dead-store
; PASSES: dse
  store i32 1, ptr %p
  [[|call void @use(ptr %q)]]
  store i32 2, ptr %p
  ret void

; REWRITE: forward-load
; PASSES: gvn
  store i32 %x, ptr %p
  [[|store i32 1, ptr %q]]
  %r = load i32, ptr %p
  ret i32 %r

; REWRITE: join-loads
; PASSES: gvn
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr [[%p|%q]]
  br label %join
right:
  store i32 2, ptr [[%p|%q]]
  br label %join
join:
  %r = load i32, ptr %p
  ret i32 %r

; REWRITE: move-load-up
; PASSES: gvn
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr [[%p|%q]]
  br label %join
right:
  call void @use(ptr %q)
  br label %join
join:
  %r = load i32, ptr %p
  ret i32 %r

; REWRITE: store-of-loaded-value
; PASSES: gvn
  %v = load i32, ptr %p
  [[|call void @use(ptr %q)]]
  store i32 %v, ptr %p
  ret void

; REWRITE: forward-copy
; PASSES: memcpyopt
  %a = alloca [32 x i8]
  %b = alloca [32 x i8]
  call void @use(ptr captures(none) %a)
  call void @llvm.memcpy(ptr %b, ptr %a, i64 32, i1 false)
  [[|store i8 1, ptr %a]]
  call void @llvm.memcpy(ptr %p, ptr %b, i64 32, i1 false)
  ret void
