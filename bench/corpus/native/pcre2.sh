# A JIT compiler that asks cpuid through inline assembly, beside a matcher that is one very large function.
# The version is named because the newer one, from the security suite, cannot be downloaded.
unpack pcre2=10.42-1
[[ -e src/config.h ]] || { CC=$clang ./configure --enable-jit && make src/pcre2_chartables.c; } >/dev/null 2>&1
emit "-DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -Isrc -pthread" src/pcre2grep.c \
  $(ls src/pcre2_*.c | grep -v 'dftables\|fuzzsupport\|jit_match\|jit_misc\|jit_test\|printint\|ucptables')
sample_text
finish "gcc -lpthread" 'for mode in "" --no-jit; do
  for pattern in "sqlite3_\w+\(" "(?i)b-?tree.*page" "\b(\w+)\s*=\s*\1\b" "0x[0-9a-f]{4,}" "\p{Lu}{3}_\d"; do
    "$1" $mode -o "$pattern" sample.txt | cksum
  done
done'
