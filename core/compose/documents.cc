#include "compose/documents.h"

#include "base/locations.h"
#include "base/spawn.h"
#include "base/text.h"

namespace odh::compose {
namespace {

constexpr int kParseTimeoutMs = 10'000;

/// In ASCII, since YAML takes some other characters for line breaks.
std::string quoted(const std::string& text) {
  std::string out = "\"";
  for (const char32_t point : code_points(valid_utf8(text))) {
    if (point >= ' ' && point <= '~' && point != '"' && point != '\\') {
      out += static_cast<char>(point);
      continue;
    }
    out += "\\U";
    for (int shift = 28; shift >= 0; shift -= 4) out += "0123456789abcdef"[(point >> shift) & 15];
  }
  return out + '"';
}

std::string flow(const Json& value) {
  if (value.is_string()) return quoted(value.as_string());
  Strings parts;
  if (value.is_array()) {
    for (const Json& item : value.as_array()) parts.push_back(flow(item));
    return "[" + join(parts, ", ") + "]";
  }
  if (!value.is_object()) return value.dump();
  for (const auto& [key, item] : value.as_object()) {
    if (key == "!") return item.as_string();
    if (key.starts_with('!')) return key + " " + flow(item);
    parts.push_back(quoted(key) + ": " + flow(item));
  }
  return "{" + join(parts, ", ") + "}";
}

}  // namespace

Json::Array parse_documents(const std::string& text, const std::string& name) {
  const Captured parsed =
      run_captured({Install::current().libexec_dir() + "/odh-yaml"}, {}, kParseTimeoutMs, text);
  if (parsed.status == 1) throw UsageError(printable(name + ":" + parsed.err));
  if (parsed.status != 0) {
    throw UsageError("cannot read " + printable(name) + ": odh-yaml ended with status " +
                     std::to_string(parsed.status) + ". Simplify the file, or reinstall odh.");
  }
  Json::Array documents = std::move(parse_json(parsed.out).as_array());
  std::erase_if(documents, [](const Json& document) { return document.is_null(); });
  for (const Json& document : documents) {
    if (!document.is_object() || document.find("!override")) {
      throw UsageError(printable(name) + " is not a Compose file. Start it with \"services:\".");
    }
  }
  if (documents.empty()) documents.emplace_back(Json::Object{});
  return documents;
}

std::string to_yaml(const Json::Array& documents) {
  std::string text;
  for (const Json& document : documents) text += "---\n" + flow(document) + "\n";
  return text;
}

Json* untagged(Json& value) {
  if (value.find("!reset")) return nullptr;
  return value.find("!override") ? &value.as_object().front().second : &value;
}

Json* member(Json& object, std::string_view key) {
  if (!object.is_object()) return nullptr;
  for (auto& [name, value] : object.as_object()) {
    if (name == key) return untagged(value);
  }
  return nullptr;
}

std::vector<Json*> children(Json* value) {
  std::vector<Json*> all;
  if (value && value->is_array()) {
    for (Json& item : value->as_array()) all.push_back(untagged(item));
  } else if (value && value->is_object()) {
    for (auto& [key, item] : value->as_object()) all.push_back(untagged(item));
  }
  std::erase(all, nullptr);
  return all;
}

void remove_member(Json& object, std::string_view key) {
  if (!object.is_object()) return;
  std::erase_if(object.as_object(), [&](const auto& entry) { return entry.first == key; });
}

void change_strings(Json& value, const std::function<std::string(const std::string&)>& change) {
  if (value.is_string()) value = change(value.as_string());
  for (Json* child : children(&value)) change_strings(*child, change);
}

}  // namespace odh::compose
