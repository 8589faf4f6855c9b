#include "devcontainer/variables.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <set>

#include "base/path.h"
#include "devcontainer/budget.h"

namespace odh::devcontainer {
namespace {

/// ${kind:name:fallback}
struct Reference {
  std::string_view kind, name, fallback;

  bool is_host() const { return (kind == "localEnv" || kind == "env") && !name.empty(); }
};

std::string_view take_until_colon(std::string_view& text) {
  const std::string_view first = text.substr(0, text.find(':'));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

using Lookup = std::function<std::optional<std::string>(const Reference&)>;

/// A reference runs to the first "}" on its line.
std::string substitute(std::string_view text, const Lookup& lookup) {
  std::string result;
  for (std::size_t start; (start = text.find("${")) != text.npos;) {
    const std::size_t end = text.find_first_of("}\r\n", start);
    if (end == text.npos) break;
    std::string_view inner = text.substr(start + 2, end - start - 2);
    const Reference reference{take_until_colon(inner), take_until_colon(inner), inner};
    const auto value = text[end] == '}' ? lookup(reference) : std::nullopt;
    result += text.substr(0, value ? start : end + 1);
    result += value.value_or("");
    text.remove_prefix(end + 1);
  }
  return result += text;
}

Json substitute_all(Json value, const Lookup& lookup) {
  if (value.is_string()) {
    const int line = value.line();
    value = substitute(value.as_string(), lookup);
    value.set_line(line);
  } else if (value.is_array()) {
    for (Json& item : value.as_array()) item = substitute_all(std::move(item), lookup);
  } else if (value.is_object()) {
    for (auto& [key, item] : value.as_object()) item = substitute_all(std::move(item), lookup);
  }
  return value;
}

/// A variable that is set but empty does not take the fallback.
std::string value_in(const auto& variables, const Reference& reference) {
  const auto found = std::find_if(variables.begin(), variables.end(),
                                  [&](const auto& entry) { return entry.first == reference.name; });
  return found == variables.end() ? std::string(reference.fallback) : found->second;
}

Lookup lookup_in(const Variables& variables) {
  return [&variables](const Reference& reference) -> std::optional<std::string> {
    if (reference.is_host() && variables.reads_host) return value_in(variables.host, reference);
    const std::string_view kind = reference.kind;
    if (kind == "localWorkspaceFolder") return variables.local_folder;
    if (kind == "localWorkspaceFolderBasename") return std::string(name_of(variables.local_folder));
    if (kind == "containerWorkspaceFolder") return variables.container_folder;
    if (kind == "containerWorkspaceFolderBasename") {
      const auto names = split(variables.container_folder, '/');
      return std::string(names.empty() ? "" : names.back());
    }
    if (kind == "devcontainerId") return variables.id;
    return std::nullopt;
  };
}

/// A short reference can stand for a long value, any number of times.
Lookup bounded(Lookup lookup) {
  Budget bytes(1 << 20, "the variables in these settings stand for more than 1 MiB. Use fewer.");
  return [lookup = std::move(lookup), bytes](const Reference& reference) mutable {
    std::optional<std::string> value = lookup(reference);
    if (value) bytes.spend(value->size());
    return value;
  };
}

}  // namespace

std::string Variables::replace(std::string_view text) const {
  return substitute(text, bounded(lookup_in(*this)));
}

Json Variables::replace(const Json& value) const {
  return substitute_all(value, bounded(lookup_in(*this)));
}

Strings host_variables_in(const Json& value) {
  std::set<std::string> names;
  substitute_all(value, [&](const Reference& reference) {
    if (reference.is_host()) names.emplace(reference.name);
    return std::nullopt;
  });
  return {names.begin(), names.end()};
}

std::string with_container_env(std::string_view text,
                               const std::map<std::string, std::string>& container_env) {
  const auto lookup = [&](const Reference& reference) -> std::optional<std::string> {
    if (reference.kind != "containerEnv" || reference.name.empty()) return std::nullopt;
    return value_in(container_env, reference);
  };
  return substitute(text, bounded(lookup));
}

}  // namespace odh::devcontainer
