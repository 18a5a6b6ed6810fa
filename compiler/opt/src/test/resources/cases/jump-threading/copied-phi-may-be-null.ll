; Threading %first takes the entry for %given out of its phi, and leaves only a pointer that is not null. The test in
; %second must not be decided from what is left.
; PASSES: jump-threading,instsimplify,simplifycfg
; CHECK: icmp ne ptr %{{.*}}, null
@object = global i32 0
declare i1 @choose()
declare void @note()
define i32 @f(ptr %given, i1 %c) {
entry:
  br i1 %c, label %first, label %other
other:
  %flag = call i1 @choose()
  br i1 %flag, label %later, label %second
later:
  %again = call i1 @choose()
  br label %first
first:
  %p = phi ptr [ %given, %entry ], [ @object, %later ]
  %go = phi i1 [ true, %entry ], [ %again, %later ]
  br i1 %go, label %second, label %none
second:
  %q = phi ptr [ %p, %first ], [ null, %other ]
  %there = icmp ne ptr %q, null
  br i1 %there, label %some, label %none
some:
  %got = load i32, ptr %q
  ret i32 %got
none:
  call void @note()
  ret i32 -1
}
