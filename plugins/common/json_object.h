#pragma once

#include <cstdint>
#include <map>
#include <odh/types.hpp>
#include <optional>

namespace odh {

/// The members of a flat JSON object. Numbers read as text, and a lone text as a list, because
/// that is how they arrive from an INI file. Failures are exceptions.
class JsonObject {
 public:
  explicit JsonObject(std::string_view json);

  /// A misspelt setting must not pass for an absent one.
  const JsonObject& only(const sdk::Strings& known_keys) const;

  sdk::Strings list(const std::string& key) const;
  /// Empty if absent.
  std::string text(const std::string& key) const;
  /// A member given in seconds, as milliseconds.
  std::uint32_t duration_ms(const std::string& key, int fallback_seconds, int most_seconds) const;

 private:
  sdk::Strings values(const std::string& key) const;

  /// Nothing for a member of another type.
  std::map<std::string, std::optional<sdk::Strings>> members_;
};

/// `text` as a JSON string.
std::string json_string(std::string_view text);

}  // namespace odh
