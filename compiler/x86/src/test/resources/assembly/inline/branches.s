,={ax},=A,={@ccz},=*r|m,0,3,{rsi},Q,!i
jz ${8:l}
.pushsection .data; .quad $8; .popsection
# ${7:h} $3
