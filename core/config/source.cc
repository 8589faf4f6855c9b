#include "config/source.h"

#include "base/text.h"

namespace odh::config {

Source Source::variable(const std::string& name, const std::string& home) {
  return {"environment (" + name + ")", home};
}

std::string Source::origin(int line) const {
  if (line == 0 || file.starts_with("environment (")) return file;
  return file + ":" + std::to_string(line);
}

void Source::fail(int line, const std::string& problem) const {
  throw UsageError(origin(line) + ": " + problem);
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  return '"' + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace odh::config
