#include "cli/command.h"

#include "base/error.h"
#include "base/number.h"

namespace odh::cli {

std::string Invocation::value(const std::string& name, const std::string& otherwise) const {
  const Strings all = values(name);
  return all.empty() ? otherwise : all.back();
}

Strings Invocation::values(const std::string& name) const {
  return has(name) ? given.at(name) : Strings{};
}

std::optional<std::int64_t> Invocation::number(const std::string& name, std::int64_t least,
                                               std::int64_t most) const {
  if (!has(name)) return std::nullopt;
  const std::string text = value(name);
  const auto result = parse_integer(text);
  if (!result || *result < least || *result > most) {
    throw UsageError(name + " cannot be \"" + printable(text) + "\". Give a whole number from " +
                     std::to_string(least) +
                     (most == INT64_MAX ? "" : " to " + std::to_string(most)) + ".");
  }
  return result;
}

}  // namespace odh::cli
