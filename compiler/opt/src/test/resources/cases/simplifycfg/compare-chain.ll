; PASSES: simplifycfg
; FIRES: compare-chain-to-switch
; CHECK: switch i32 %x
; CHECK-NEXT: i32 3, label %three
; CHECK-NEXT: i32 9, label %nine
declare void @note(i32)
define void @chain(i32 %x) {
  %is3 = icmp eq i32 %x, 3
  br i1 %is3, label %three, label %next
next:
  %not9 = icmp ne i32 %x, 9
  br i1 %not9, label %done, label %nine
three:
  call void @note(i32 3)
  br label %done
nine:
  call void @note(i32 9)
  br label %done
done:
  ret void
}
