#include "kubernetes/settings.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>

#include "common/json_object.h"
#include "common/words.h"

namespace odh::kubernetes {

Settings read_settings(std::string_view text) {
  const JsonObject given(text);
  given.only({"context", "namespace", "registry", "owner", "storage", "storage_class",
              "runtime_class", "image_pull_secrets", "node_selector", "tolerations", "run_as",
              "start_timeout"});
  const std::string storage = given.text("storage"), run_as = given.text("run_as");
  Settings settings{
      .context = given.text("context"),
      .name_space = given.text("namespace"),
      .registry =
          boost::trim_right_copy_if(given.text("registry"), [](char c) { return c == '/'; }),
      .owner = given.text("owner"),
      .storage_class = given.text("storage_class"),
      .runtime_class = given.text("runtime_class"),
      .storage_bytes = bytes_in(storage.empty() ? "10Gi" : storage, "\"storage\""),
      .image_pull_secrets = given.list("image_pull_secrets"),
      .tolerations = given.list("tolerations"),
      .run_as = id_in(run_as),
      .start_timeout_ms = static_cast<int>(given.duration_ms("start_timeout", 300, 86'400))};
  require(run_as.empty() || settings.run_as > 0, "\"run_as\" must be a user id above 0");
  require(settings.owner.empty() || (is_name(settings.owner, "._-") && settings.owner.size() < 64),
          "\"owner\" must be at most 63 letters, digits, dots, - and _");
  require(settings.registry.empty() || (is_name(settings.registry, "._-:/") &&
                                        settings.registry.find("//") == std::string::npos),
          "\"registry\" must be HOST[:PORT][/PATH], without a scheme");
  for (const std::string& label : given.list("node_selector")) {
    const std::size_t equals = label.find('=');
    require(equals != std::string::npos, "each of \"node_selector\" must be KEY=VALUE");
    settings.node_selector[label.substr(0, equals)] = label.substr(equals + 1);
  }
  return settings;
}

std::uint64_t bytes_in(const std::string& size, const std::string& setting) {
  double count = 0;
  const char* const end = size.data() + size.size();
  const std::string unit = boost::to_lower_copy(boost::trim_copy(
      std::string(std::from_chars(size.data(), end, count, std::chars_format::fixed).ptr, end)));
  const std::size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  const bool known = unit.empty() || (power < 5 && is_among(unit.substr(1), {"", "b", "i", "ib"}));
  const double bytes = known ? std::ldexp(count, 10 * static_cast<int>(power)) : 0;
  require(bytes >= 1 && bytes < 1e18,
          setting + " is " + in_quotes(size) + ", which is no size. Write one, as 4gb.");
  return static_cast<std::uint64_t>(bytes);
}

std::optional<std::int64_t> id_in(std::string_view word) {
  std::int32_t id = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), id);
  if (error != std::errc() || end != word.data() + word.size() || id < 0) return std::nullopt;
  return id;
}

}  // namespace odh::kubernetes
