# Some 40 files of SSE2 and SSE4.1 intrinsics: packs, saturating sums, multiply-adds and byte shuffles.
unpack libwebp
[[ -e src/webp/config.h ]] || CC=$clang ./configure >/dev/null 2>&1
flags="-DHAVE_CONFIG_H -I. -Isrc -fvisibility=hidden -pthread"
emit "$flags" $(ls src/{dec,dsp,enc,utils}/*.c sharpyuv/*.c | grep -v 'sse41\|mips\|msa\|neon') \
  "$workloads/webp_round_trip.c"
emit "$flags -msse4.1" src/dsp/*_sse41.c
finish "gcc -lm -lpthread" '"$1"'
