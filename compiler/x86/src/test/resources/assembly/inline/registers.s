,=r,=&r,=*m,0,rm,*m,ir,~{rbx},~{memory}
mov $5, ${1:k}
add ${6}, ${0:k}
incb $2
# $4 ${:uid} $(a$|b$)
