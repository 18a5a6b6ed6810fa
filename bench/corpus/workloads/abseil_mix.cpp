// Fills hash tables with seeded numbers and their spellings. Nothing printed depends on a table's order.
#include <cstdio>
#include <random>
#include <string>

#include "absl/base/internal/cycleclock.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/numeric/int128.h"
#include "absl/random/internal/randen_engine.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

int main() {
  int64_t start = absl::base_internal::CycleClock::Now();
  std::seed_seq seed{1, 2, 3};
  absl::random_internal::randen_engine<uint64_t> random(seed);

  absl::flat_hash_set<uint64_t> numbers;
  for (int i = 0; i < 6000000; i++) {
    auto [place, added] = numbers.insert(random() % 100000);
    if (!added) numbers.erase(place);
  }

  absl::flat_hash_map<std::string, int> counts;
  for (int i = 0; i < 1500000; i++) counts[absl::StrCat("key-", random() % 20000)]++;
  absl::uint128 squares = 0;
  for (const auto &[key, count] : counts) squares += absl::MakeUint128(key.size(), count) * count;

  double sum = 0;
  for (int i = 0; i < 300000; i++) {
    double parsed;
    if (!absl::SimpleAtod(absl::StrFormat("%.12e", random() / 977.0), &parsed)) return 1;
    sum += parsed;
  }
  absl::PrintF("%d numbers, %d keys, %d, %a\n", numbers.size(), counts.size(), squares, sum);
  return absl::base_internal::CycleClock::Now() == start;
}
