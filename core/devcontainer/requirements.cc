#include "devcontainer/requirements.h"

#include <algorithm>

#include "base/number.h"
#include "devcontainer/values.h"

namespace odh::devcontainer {
namespace {

/// Of a size such as "4gb"; 0 for anything else.
std::int64_t bytes_in(std::string_view size) {
  int shift = 0;
  for (const auto& [unit, bits] : {std::pair{"kb", 10}, {"mb", 20}, {"gb", 30}, {"tb", 40}}) {
    if (size.ends_with(unit)) shift = bits;
  }
  if (shift > 0) size.remove_suffix(2);
  return std::clamp<std::int64_t>(parse_integer(size).value_or(0), 0, INT64_MAX >> shift) << shift;
}

Json largest_size(const Json::Array& all, const char* key) {
  std::int64_t bytes = 0;
  for (const Json& one : all) bytes = std::max(bytes, bytes_in(text_at(one, key)));
  return bytes > 0 ? Json(std::to_string(bytes)) : Json();
}

Json largest_number(const Json::Array& all, const char* key) {
  Json largest;
  for (const Json& one : all) {
    const Json& value = value_at(one, key);
    if (value.is_number() && value.as_number() > (largest.is_null() ? 0 : largest.as_number())) {
      largest = value;
    }
  }
  return largest;
}

bool asks_nothing(const Json& gpu) {
  return gpu.is_null() || (gpu.is_bool() && !gpu.as_bool());
}

Json larger_gpu(const Json& one, const Json& other) {
  if (asks_nothing(one)) return other;
  if (asks_nothing(other) || (text_of(one) == "optional" && text_of(other) == "optional")) {
    return one;
  }
  Json both;
  put(both, "cores", largest_number({one, other}, "cores"));
  put(both, "memory", largest_size({one, other}, "memory"));
  return both;
}

}  // namespace

Json merge_requirements(const Json::Array& all) {
  Json gpu, merged;
  for (const Json& one : all) gpu = larger_gpu(gpu, value_at(one, "gpu"));
  put(merged, "cpus", largest_number(all, "cpus"));
  put(merged, "memory", largest_size(all, "memory"));
  put(merged, "storage", largest_size(all, "storage"));
  if (merged.as_object().empty() && asks_nothing(gpu)) return {};
  if (!merged.find("cpus")) put(merged, "cpus", 0);
  put(merged, "gpu", gpu);
  return merged;
}

}  // namespace odh::devcontainer
