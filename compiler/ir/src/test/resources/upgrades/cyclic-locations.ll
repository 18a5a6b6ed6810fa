; A pass that followed this chain of inlined calls would never end, so the locations are dropped.
; CHECK: define void @f() {
; CHECK-NOT: DILocation
define void @f() !dbg !0 {
  ret void, !dbg !1
}

!0 = distinct !DISubprogram(name: "f")
!1 = distinct !DILocation(line: 1, scope: !0, inlinedAt: !2)
!2 = distinct !DILocation(line: 2, scope: !0, inlinedAt: !3)
!3 = distinct !DILocation(line: 3, scope: !0, inlinedAt: !2)
