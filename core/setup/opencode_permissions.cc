#include "setup/opencode_permissions.h"

#include <algorithm>

// In both spellings, the last rule that matches wins.
namespace odh::setup {
namespace {

constexpr const char* kTool = "bash_sandboxed";

bool is(const Json& value, std::string_view text) {
  return value.is_string() && value.as_string() == text;
}

/// Whether a rule for several tools follows the built-in tool's, and may allow it.
bool is_overruled(const Json::Object& rules) {
  const auto own = std::ranges::find(rules, "bash", &Json::Object::value_type::first);
  return std::any_of(own, rules.end(), [](const auto& it) {
    return it.first.find('*') != std::string::npos && !is(it.second, "deny") &&
           !is(it.second, "ask");
  });
}

/// V1's spelling, which V2 reads too.
void permit_by_name(Document& document) {
  if (const std::string all = document.text_at({"permission"}); !all.empty()) {
    document.set({"permission"}, Json::Object{{"*", all}});
  }
  const Path bash = {"permission", "bash"};
  const bool others_denied = document.text_at({"permission", "*"}) == "deny";
  const Json rules = document.get(bash).value_or(others_denied ? "deny" : "allow");
  Json::Object sandboxed = {{"*", "allow"}};
  if (rules.is_object()) {
    const Json::Object& patterns = rules.as_object();
    if (rules.find("*") == nullptr && !others_denied) {
      document.set(bash + "*", "ask", patterns.empty() ? "" : patterns[0].first);
    }
    for (const auto& [pattern, action] : patterns) {
      if (is(action, "allow")) document.set(bash + pattern, "ask");
      if (pattern != "*" && (sandboxed.size() > 1 || !is(action, "allow"))) {
        sandboxed.emplace_back(pattern, action);
      }
    }
    // A list of the only commands that may run holds in the sandbox too.
    if (patterns.size() > 1 && is(rules.find("*") ? rules.at("*") : Json(), "deny"))
      sandboxed = patterns;
  } else if (!is(rules, "deny")) {
    document.set(bash, "ask");
  }
  if (is_overruled(document.get({"permission"}).value_or(Json::Object{}).as_object())) {
    throw UsageError(document.name() +
                     ": in permission, a rule with * follows the one for bash "
                     "and overrules it, so escapes would not ask. Nothing was changed. Put the "
                     "rule with * first, and try again.");
  }
  if (!document.get({"permission", kTool})) {
    document.set({"permission", kTool}, sandboxed.size() == 1 ? Json("allow") : Json(sandboxed));
  }
}

/// V2's own spelling, with which V1 does not start.
void permit_by_list(Document& document, const Json::Array& rules) {
  const auto add = [&](const std::string& action, const std::string& resource,
                       const std::string& effect, const std::string& next) {
    // The unusual order of the keys tells it from an equal rule of the user's.
    const Json rule = Json::Object{{"effect", effect}, {"action", action}, {"resource", resource}};
    document.set({"permissions", item_step(rule)}, rule, next);
    return item_step(rule);
  };
  const bool has_own =
      std::ranges::any_of(rules, [](const Json& it) { return text_in(it, "action") == kTool; });
  std::string next, next_sandboxed, others;
  for (auto rule = rules.rbegin(); rule != rules.rend(); next = item_step(*rule++)) {
    if (!contains({"shell", "*"}, text_in(*rule, "action"))) continue;
    const std::string resource = text_in(*rule, "resource"), effect = text_in(*rule, "effect");
    if (effect == "allow") add("shell", resource, "ask", next);
    if (resource == "*" && others.empty())
      others = effect == "deny" && !next_sandboxed.empty() ? "deny" : "allow";
    if (resource != "*" && !has_own) next_sandboxed = add(kTool, resource, effect, next_sandboxed);
  }
  add("shell", "*", "ask", next);
  if (!has_own) add(kTool, "*", others.empty() ? "allow" : others, next_sandboxed);
}

}  // namespace

void permit_sandboxed_tool(Document& document) {
  if (const auto list = document.get({"permissions"}); list && list->is_array()) {
    permit_by_list(document, list->as_array());
  } else {
    permit_by_name(document);
  }
}

}  // namespace odh::setup
