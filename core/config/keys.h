#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "config/config.h"
#include "config/source.h"

namespace odh::config {

/// One setting. The table of these drives validation, the typing of INI values and `config show`.
struct Key {
  enum class Type : std::uint8_t { text, boolean, integer, number };
  enum class Shape : std::uint8_t { one, list, one_or_list };
  /// What "@defaults" in a list does.
  enum class Defaults : std::uint8_t { refused, spliced, implied };

  std::string_view name;
  Type type = Type::text;  ///< Of the value, or of each item.
  Shape shape = Shape::one;
  Json fallback;  ///< Null for a list that comes from the default policy.
  Defaults defaults = Defaults::refused;
  Strings (*rule)(const std::string&, const Source&) = nullptr;  ///< For text, or `choices`.
  Strings choices;
  std::int64_t least = 0, most = 0;
  Strings variables;  ///< The first of these that is set replaces `fallback`.
  void (*store)(Config&, const Setting&) = nullptr;
  Json (*as_list)(const Json&) = nullptr;  ///< Brings its other forms in JSON to a list of texts.
  std::string (*mask)(const std::string&) = nullptr;  ///< How an item is shown.
  /// In INI, whether a line's commas belong to its one item.
  bool (*is_one_item)(std::string_view line) = nullptr;
};

const std::vector<Key>& all_keys();
const Key* find_key(std::string_view name);

/// A key of `project.<name>`, by its last part. It stores into Config::personal.
const Key* find_project_key(std::string_view part);

/// Whether `name` holds keys, as "sandbox.limits" does.
bool is_section(std::string_view name);

/// The message for a key that does not exist, with the nearest one that does.
std::string unknown_key(std::string_view name);

/// The same for the key `part` of `section`, which is "project.<name>".
std::string unknown_project_key(const std::string& section, std::string_view part);

}  // namespace odh::config
