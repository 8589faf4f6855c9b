#include "config/personal_rules.h"

#include <algorithm>
#include <cctype>

#include "base/path.h"
#include "config/masking.h"
#include "config/rules.h"

namespace odh::config::rules {
namespace {

constexpr std::size_t kNowhere = std::string::npos;

std::string feature_text(const std::string& name, const Json& options) {
  return options.as_object().empty() ? name : name + " " + options.dump();
}

bool is_local(std::string_view path, const Source& source) {
  return path.starts_with('.') || path.starts_with('~') || path.starts_with('/') ||
         is_absolute(path, source.system);
}

/// One field of a line of CSV.
std::string field(const std::string& name, const std::string& value) {
  if (value.find_first_of(",\"") == kNowhere) return name + "=" + value;
  std::string quoted = '"' + name + "=";
  for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

Strings pieces_of(const std::string& text, char separator) {
  const auto pieces = split(text, separator);
  return {pieces.begin(), pieces.end()};
}

std::string long_mount(const std::string& text, const Source& source) {
  Strings fields = pieces_of(text, ',');
  bool has_target = false;
  for (std::string& it : fields) {
    const std::size_t equals = std::min(it.find('='), it.size());
    const std::string name = to_lower(trim(std::string_view(it).substr(0, equals)));
    const std::string value = it.substr(std::min(equals + 1, it.size()));
    if ((name == "source" || name == "src") && (value.starts_with('~') || value.starts_with('.'))) {
      it = field("source", host_path(value, source).front());
    }
    has_target |= contains({"target", "dst", "dest", "destination", "\"target"}, name);
  }
  if (!has_target) throw Error("it has no target. Add target=/PATH.");
  return join(fields, ",");
}

std::string short_mount(const std::string& text, const Source& source) {
  Strings parts = pieces_of(text, ':');
  if (parts.size() > 2 && parts[0].size() == 1 && is_absolute(text, source.system)) {
    parts[1] = parts[0] + ":" + parts[1];
    parts.erase(parts.begin());
  }
  if (parts.size() == 2) parts.emplace_back("rw");
  if (parts.size() != 3 || (parts[2] != "ro" && parts[2] != "rw")) {
    throw Error("write SOURCE:TARGET, SOURCE:TARGET:ro, or type=bind,source=PATH,target=PATH.");
  }
  if (!parts[1].starts_with('/')) {
    throw Error("its target must be an absolute path in the container, without ~.");
  }
  const bool binds = is_local(parts[0], source) || parts[0].find_first_of("/$") != kNowhere;
  return (binds ? "type=bind," + field("source", host_path(parts[0], source).front())
                : "type=volume," + field("source", parts[0])) +
         "," + field("target", parts[1]) + (parts[2] == "ro" ? ",readonly" : "");
}

}  // namespace

Json::Object::value_type feature_in(const std::string& text) {
  const std::size_t end = std::min(text.find_first_of(" {"), text.size());
  const Error malformed(
      R"(write a feature's reference, and then any options in JSON, as in {"version": "20"}.)");
  Json options = Json::Object{};
  try {
    if (end < text.size()) options = parse_json(text.substr(end));
  } catch (const JsonSyntaxError&) {
    throw Error(malformed);
  }
  if (end == 0 || !options.is_object()) throw Error(malformed);
  options.set_line(0);  // It is no line of the config file.
  return {text.substr(0, end), std::move(options)};
}

Strings feature(const std::string& text, const Source& source) {
  const auto [name, options] = feature_in(text);
  if (is_local(name, source)) {
    throw Error("a folder cannot be one of your features. Publish it, or use `setup`.");
  }
  return {feature_text(name, options)};
}

Json features_as_list(const Json& value) {
  if (!value.is_object()) return value;
  Json::Array items;
  for (const auto& [name, options] : value.as_object()) {
    if (options.is_bool() && !options.as_bool()) continue;
    const Json full = options.is_string() ? Json::Object{{"version", options}}
                      : options.is_bool() ? Json::Object{}
                                          : options;
    items.emplace_back(name + " " + full.dump()).set_line(options.line());
  }
  return items;
}

std::string masked_feature(const std::string& text) {
  const auto [name, options] = feature_in(text);
  return feature_text(masked("", name).as_string(), masked("", options));
}

Strings mount(const std::string& text, const Source& source) {
  const bool has_fields = starts_with_field(text.substr(text.starts_with('"') ? 1 : 0));
  return {has_fields ? long_mount(text, source) : short_mount(text, source)};
}

bool starts_with_field(std::string_view text) {
  const std::size_t end = text.find_first_of("=:/\"'");
  return end != kNowhere && text[end] == '=';
}

Json mounts_as_list(const Json& value) {
  if (!value.is_array()) return value;
  Json items = value;
  for (Json& item : items.as_array()) {
    if (!item.is_object()) continue;
    Strings fields;
    for (const auto& [name, it] : item.as_object()) {
      fields.push_back(field(name, it.is_string() ? it.as_string() : it.dump()));
    }
    const int line = item.line();
    item = join(fields, ",");
    item.set_line(line);
  }
  return items;
}

Strings dotfiles(const std::string& text, const Source& source) {
  // As git has it, a colon before the first slash makes an address.
  if (is_local(text, source) || text.find(':') >= text.find('/')) {
    return optional_path(text, source);
  }
  if (text.starts_with('-') || text.find(' ') != kNowhere) {
    throw Error("write a folder, or a repository's address as `git clone` takes it.");
  }
  return {text};
}

Strings optional_path(const std::string& text, const Source& source) {
  return text.empty() ? Strings{text} : host_path(text, source);
}

Strings command(const std::string& text, const Source&) {
  return {text};
}

Strings exact_variable(const std::string& text, const Source&) {
  if (!std::ranges::all_of(text, [](char c) { return std::isalnum(c & 0xff) != 0 || c == '_'; })) {
    throw Error("write the name of a variable that holds the key, with no $, * or value.");
  }
  return {text};
}

}  // namespace odh::config::rules
