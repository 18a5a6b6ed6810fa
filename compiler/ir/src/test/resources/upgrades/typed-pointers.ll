%node = type { %node*, i32 (i8*, ...)* }
@text = constant [3 x i8] c"hi\00"
; CHECK: @first = global ptr @text
@first = global i8* getelementptr inbounds ([3 x i8], [3 x i8]* @text, i64 0, i64 0)
; CHECK: @far = external global ptr addrspace(2)
@far = external global i8* addrspace(2)*

; CHECK: define void @copy(ptr readonly captures(none) %from) #0
define void @copy(%node* nocapture readonly %from) argmemonly readonly {
  %slot = alloca %node
  %bytes = bitcast %node* %slot to i8*
; CHECK: call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.start.p0i8(i64 16, i8* %bytes)
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %bytes, ptr @first, i64 8, i1 false)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 8 %bytes, i8* bitcast (i8** @first to i8*), i64 8, i1 false)
; CHECK-NEXT: ret void
  call void @llvm.lifetime.start.p0i8(i64 16, i8* null)
  ret void
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
; CHECK: attributes #0 = { memory(argmem: read) }
