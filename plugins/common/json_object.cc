#include "common/json_object.h"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/json/src.hpp>
#include <cstdlib>

namespace odh {
namespace {

namespace json = boost::json;

std::optional<sdk::Strings> texts_of(const json::value& value) {
  sdk::Strings texts;
  for (const json::value& item : value.is_array() ? value.get_array() : json::array(1, value)) {
    if (!item.is_string() && !item.is_number()) return std::nullopt;
    texts.push_back(item.is_string() ? std::string(item.get_string()) : json::serialize(item));
  }
  return texts;
}

}  // namespace

JsonObject::JsonObject(std::string_view text) {
  boost::system::error_code code;
  const json::value parsed = json::parse(text, code);
  if (code || !parsed.is_object()) throw std::runtime_error("a JSON object was expected");
  for (const auto& member : parsed.get_object()) {
    members_[member.key()] = texts_of(member.value());
    if (member.value().is_array()) arrays_.emplace(member.key());
  }
}

const JsonObject& JsonObject::only(const sdk::Strings& known_keys) const {
  for (const auto& [key, value] : members_) {
    if (std::ranges::count(known_keys, key) > 0) continue;
    std::string message = "it has no setting " + json_string(key) + ", only";
    for (const std::string& known : known_keys) message += " " + json_string(known);
    throw std::runtime_error(message);
  }
  return *this;
}

sdk::Strings JsonObject::list(const std::string& key) const {
  sdk::Strings items;
  for (const std::string& text : values(key)) add_pieces(text, items);
  return items;
}

sdk::Strings JsonObject::values(const std::string& key) const {
  const auto found = members_.find(key);
  if (found == members_.end()) return {};
  if (!found->second) throw std::runtime_error(json_string(key) + " must hold text");
  return *found->second;
}

std::string JsonObject::text(const std::string& key) const {
  const sdk::Strings texts = values(key);
  if (texts.size() > 1) throw std::runtime_error(json_string(key) + " takes one value");
  return texts.empty() ? "" : texts.front();
}

std::uint32_t JsonObject::duration_ms(const std::string& key, int fallback_seconds,
                                      int most_seconds) const {
  const std::string written = text(key);
  if (written.empty()) return fallback_seconds * 1000;
  char* end = nullptr;  // macOS has no from_chars for fractions.
  const double seconds = std::strtod(written.c_str(), &end);
  if (end == written.c_str() + written.size() && seconds >= 0.001 && seconds <= most_seconds) {
    return static_cast<std::uint32_t>(seconds * 1000);
  }
  throw std::runtime_error(json_string(key) + " must be a number above 0 and at most " +
                           std::to_string(most_seconds));
}

void add_pieces(const std::string& text, sdk::Strings& items) {
  sdk::Strings pieces;
  boost::split(pieces, text, [](char c) { return c == ','; });
  for (std::string& piece : pieces) {
    boost::trim(piece);
    if (!piece.empty()) items.push_back(std::move(piece));
  }
}

std::string json_string(std::string_view text) {
  return json::serialize(json::string_view(text));
}

}  // namespace odh
