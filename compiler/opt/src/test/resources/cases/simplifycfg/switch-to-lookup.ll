; PASSES: switch-to-lookup
; FIRES: switch-to-lookup
; CHECK: @switch.table.columns = private unnamed_addr constant [5 x i32] [i32 70, i32 -3, i32 9, i32 1000, i32 8]
; CHECK-NOT: @switch.table
@shared = global i8 0
@own = thread_local global i8 0

; The hole at 1 takes the default's row.
; CHECK-LABEL: @columns(
; CHECK: sub i32 %x, -1
; CHECK: icmp ule i32 {{.*}}, 4
; CHECK-NOT: switch i32
; CHECK: load i32
; CHECK: lshr i64 17314285063,
; CHECK: mul i64 {{.*}}, 10
define i64 @columns(i32 %x, ptr %out) {
entry:
  switch i32 %x, label %join [ i32 -1, label %a  i32 0, label %b  i32 2, label %c  i32 3, label %d ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
d:
  br label %join
join:
  %table = phi i32 [ 70, %a ], [ -3, %b ], [ 9, %entry ], [ 1000, %c ], [ 8, %d ]
  %word = phi i8 [ 7, %a ], [ 6, %b ], [ 3, %entry ], [ 8, %c ], [ 4, %d ]
  %line = phi i64 [ 5, %a ], [ 15, %b ], [ 25, %entry ], [ 35, %c ], [ 45, %d ]
  store i32 %table, ptr %out
  store volatile i8 %word, ptr %out
  ret i64 %line
}

; CHECK-LABEL: @hole_with_an_effect(
; CHECK: switch i32
define i32 @hole_with_an_effect(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 0, label %join  i32 1, label %a  i32 3, label %join  i32 4, label %a ]
a:
  br label %join
other:
  store i8 1, ptr @shared
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %a ], [ 3, %other ]
  ret i32 %r
}

; CHECK-LABEL: @address_of_a_thread(
; CHECK: switch i32
define ptr @address_of_a_thread(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 0, label %a  i32 1, label %a  i32 3, label %a  i32 4, label %a ]
a:
  br label %join
join:
  %r = phi ptr [ @shared, %entry ], [ @own, %a ]
  ret ptr %r
}

; CHECK-LABEL: @forbidden(
; CHECK: switch i32
define i32 @forbidden(i32 %x) "no-jump-tables"="true" {
entry:
  switch i32 %x, label %join [ i32 0, label %a  i32 1, label %a  i32 3, label %a  i32 4, label %a ]
a:
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 7, %a ]
  ret i32 %r
}
