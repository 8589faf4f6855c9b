#pragma once

#include <gmock/gmock.h>

#include "config/document.h"

namespace odh::config::testing {

inline Config read(const std::string& file, std::string_view text, const Strings& env = {}) {
  const Source source{"/etc/odh/" + file, "/home/u"};
  return resolve(parse_document(text, source), source, Environment(env));
}
inline Config ini(std::string_view text, const Strings& env = {}) {
  return read("c.ini", text, env);
}
inline Config json(std::string_view text, const Strings& env = {}) {
  return read("c.json", text, env);
}

inline Strings values(const Entries& entries) {
  Strings out;
  for (const Entry& entry : entries) out.push_back(entry.value);
  return out;
}

/// Everything that a config means, less where it was written.
inline std::string meaning(const Config& config) {
  std::string out = config.sandbox.upstream_proxy + "\n";
  for (const Setting& it : config.settings) out += it.key + "=" + it.value.dump() + "\n";
  return out;
}

/// The message of the UsageError that `action` throws.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace odh::config::testing
