#include "base/environment.h"

#include <unistd.h>

namespace odh {

Environment::Environment(const Strings& entries) {
  for (const std::string& entry : entries) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos) continue;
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

Strings Environment::entries() const {
  Strings entries;
  entries.reserve(values_.size());
  for (const auto& [name, value] : values_) entries.push_back(name + "=" + value);
  return entries;
}

Strings current_environment_entries() {
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

}  // namespace odh
