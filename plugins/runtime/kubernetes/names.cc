#include "kubernetes/names.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "common/words.h"

namespace odh::kubernetes {

std::string short_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, hash);
  return digits;
}

std::string object_name(const std::string& owner, const std::string& workload) {
  require(is_name(workload, "-_"), in_quotes(workload) + " cannot name a workload");
  // A StatefulSet whose name has over 52 characters can make no pod.
  std::string shown = workload.substr(0, 35);
  std::ranges::replace(shown, '_', '-');
  return shown + "-" + short_hash(owner + "/" + workload);
}

}  // namespace odh::kubernetes
