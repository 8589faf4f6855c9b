#pragma once

#include <cstdint>
#include <map>
#include <odh/types.hpp>
#include <optional>
#include <set>

namespace odh {

/// The members of a flat JSON object. Numbers read as text, and a lone text as a list, because
/// that is how they arrive from an INI file. Failures are exceptions.
class JsonObject {
 public:
  explicit JsonObject(std::string_view json);

  /// A misspelt setting must not pass for an absent one.
  const JsonObject& only(const sdk::Strings& known_keys) const;

  /// Split at commas, as INI gives a list.
  sdk::Strings list(const std::string& key) const;
  /// As they are written: an array's items, or one text.
  sdk::Strings values(const std::string& key) const;
  bool is_array(const std::string& key) const { return arrays_.contains(key); }
  /// Empty if absent.
  std::string text(const std::string& key) const;
  /// A member given in seconds, as milliseconds.
  std::uint32_t duration_ms(const std::string& key, int fallback_seconds, int most_seconds) const;

 private:
  /// Nothing for a member of another type.
  std::map<std::string, std::optional<sdk::Strings>> members_;
  std::set<std::string> arrays_;
};

/// Adds what lies between the commas of `text`.
void add_pieces(const std::string& text, sdk::Strings& items);

/// `text` as a JSON string.
std::string json_string(std::string_view text);

}  // namespace odh
