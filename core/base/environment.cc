#include "base/environment.h"

#include <algorithm>

#include "base/path.h"

namespace odh {

bool Environment::ByName::operator()(std::string_view a, std::string_view b) const {
  if (system != System::windows) return a < b;
  // By capitals, which is the order that CreateProcess asks for.
  const auto capital = [](unsigned char c) { return c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c; };
  return std::ranges::lexicographical_compare(a, b, {}, capital, capital);
}

Environment::Environment(const Strings& entries, System system) : values_(ByName{system}) {
  for (const std::string& entry : entries) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos || equals == 0) continue;
    values_.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
}

Environment Environment::current() {
  return Environment(current_environment_entries());
}

std::string Environment::get(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second;
}

std::string Environment::path(std::string_view name) const {
  const std::string value = get(name);
  return is_absolute(value, system()) ? with_slashes(value, system()) : "";
}

std::string Environment::home() const {
  const std::string home = path("HOME");
  return home.empty() && system() == System::windows ? path("USERPROFILE") : home;
}

Strings Environment::entries() const {
  Strings entries;
  entries.reserve(values_.size());
  for (const auto& [name, value] : values_) entries.push_back(name + "=" + value);
  return entries;
}

}  // namespace odh
