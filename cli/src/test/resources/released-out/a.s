	.section	.text,"ax",@progbits
	.globl	f
	.type	f,@function
	.p2align	4
f:
.Lfunc_begin$0:
	.cfi_startproc
	movl	$1, %eax
	retq
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
	.section	".note.GNU-stack","",@progbits
