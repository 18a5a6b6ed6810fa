# SSE, SSE2 and SSE4.1 kernels in files with their own flags, chosen at run time by cpuid in inline assembly.
unpack opus
[[ -e config.h ]] || CC=$clang ./configure --enable-intrinsics --enable-rtcd >/dev/null 2>&1
flags="-DHAVE_CONFIG_H -I. -Iinclude -Icelt -Isilk -Isilk/float -fvisibility=hidden -fstack-protector-strong"
emit "$flags" $(ls celt/*.c src/*.c | grep -v 'demo\|opus_compare') silk/*.c silk/float/*.c \
  celt/x86/{x86cpu,x86_celt_map,pitch_sse,pitch_sse2,vq_sse2}.c "$workloads/opus_call.c"
emit "$flags -msse4.1" {celt,silk}/x86/*_sse4_1.c silk/x86/x86_silk_map.c
finish "gcc -lm" '"$1"'
