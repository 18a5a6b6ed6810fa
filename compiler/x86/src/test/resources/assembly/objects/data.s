# Numbers, strings, expressions and padding.
        .data
start:  .byte 1, -1, 255, 'a', '\n', ';', '#'   /* a comment
        that goes on */ ; .short 0x1234, 017, 0b101 // another
        .long 1 + 2 * 3, 1 + 2 << 3, 8 - 2 | 1, 7 / 2, -7 % 3, ~0, !0, !5, 1 < 2, 2 == 3, 1 && 2, 0 || 0, 5 ^ 1, 10UL
        .quad -1 >> 60, 0xffffffffffffffff, end - start, (end - start) / 4, later
        .octa 0x0102030405060708090a0b0c0d0e0f10, 1
        .float 1.5, -0.0, inf, 1e-3
        .double 0.1, 0x1p-4, -inf, nan
        .ascii "a;b#c", "\t\101\x41\\\""
        .asciz "one", "two"
        .uleb128 300, end - start
        .sleb128 -200, start - end
        .balign 8, 0xee
        .p2align 6, , 3
        .short 1
        .balignw 4, 0
        .balignl 16, 0x01020304
        .fill 3, 2, 0x1234
        .fill 2, 8, -1
        .fill 1000
        .skip 3, 7
        .zero 2
        .skip (end - last) * 2
        .org start + 0x600, 9
last:   .long . - start
end:
        .set later, 42
        .bss
        .zero 100000
        .p2align 5
zeros:  .long 0
