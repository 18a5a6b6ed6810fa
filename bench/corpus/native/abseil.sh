# C++ with SSE2 hash tables, an AES-NI generator behind cpuid, rdtsc, and 128-bit arithmetic.
unpack abseil
flags="-std=c++17 -DNDEBUG -I."
emit "$flags" "$workloads/abseil_mix.cpp" absl/numeric/int128.cc absl/hash/internal/{city,hash,low_level_hash}.cc \
  absl/container/internal/raw_hash_set.cc absl/random/internal/randen{,_detect,_round_keys,_slow}.cc \
  absl/base/internal/{cycleclock,raw_logging,spinlock,spinlock_wait,sysinfo,throw_delegate,unscaledcycleclock}.cc \
  absl/strings/{ascii,charconv,match,numbers,str_cat,string_view}.cc \
  absl/strings/internal/{charconv_bigint,charconv_parse,memutil}.cc \
  absl/strings/internal/str_format/{arg,bind,extension,float_conversion,output,parser}.cc
emit "$flags -maes -msse4.1" absl/random/internal/randen_hwaes.cc
finish "g++ -lpthread" '"$1"'
