,=x,={st},=y,={xmm15},1,u,X,p,~{st(1)},~{rbp}
fld1
.cfi_undefined 16
# $0 $2 ${3:t} $6 ${7:a}
