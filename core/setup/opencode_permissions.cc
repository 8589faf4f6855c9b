#include "setup/opencode_permissions.h"

#include <algorithm>

namespace odh::setup {
namespace {

constexpr const char* kTool = "bash_sandboxed";

bool is(const Json* value, std::string_view text) {
  return value != nullptr && value->is_string() && value->as_string() == text;
}

/// The last rule that matches wins, so ours must follow any for all tools.
void put_after_wildcards(Document& document, const std::string& tool) {
  const Json rules = document.get({"permission"}).value_or(Json::Object{});
  const Json::Object& all = rules.as_object();
  const auto own = std::ranges::find(all, tool, &Json::Object::value_type::first);
  if (std::any_of(own, all.end(),
                  [](auto& it) { return it.first.find('*') != std::string::npos; })) {
    document.move_last({"permission", tool});
  }
}

/// V1's spelling, which V2 reads too.
void permit_by_name(Document& document) {
  if (const auto all = document.get({"permission"}); all && all->is_string()) {
    document.set({"permission"}, Json::Object{{"*", *all}});
  }
  const Path bash = {"permission", "bash"};
  const Json rules =
      document.get(bash).value_or(document.get({"permission", "*"}).value_or("allow"));
  Json::Object sandboxed = {{"*", "allow"}};
  if (rules.is_object() && document.get(bash)) {
    const Json::Object& patterns = rules.as_object();
    if (!rules.find("*"))
      document.set(bash + "*", "ask", patterns.empty() ? "" : patterns[0].first);
    for (const auto& [pattern, action] : patterns) {
      if (is(&action, "allow")) document.set(bash + pattern, "ask");
      if (is(&action, "deny") && pattern != "*") sandboxed.emplace_back(pattern, action);
    }
  } else if (!is(&rules, "deny")) {
    document.set(bash, "ask");
  }
  if (const auto own = document.get({"permission", kTool}); !own || !own->is_object()) {
    document.set({"permission", kTool}, sandboxed.size() == 1 ? Json("allow") : Json(sandboxed));
  }
  put_after_wildcards(document, "bash");
  put_after_wildcards(document, kTool);
}

/// V2's own spelling, with which V1 does not start.
void permit_by_list(Document& document, const Json::Array& rules) {
  const auto add = [&](const char* action, const Json& resource, const char* effect,
                       std::size_t before) {
    const Json rule = Json::Object{{"action", action}, {"resource", resource}, {"effect", effect}};
    document.set({"permissions", item_step(rule)}, rule,
                 before < rules.size() ? item_step(rules[before]) : "");
  };
  add(kTool, "*", "allow", rules.size());
  for (std::size_t at = rules.size(); at-- > 0;) {
    const Json *action = rules[at].find("action"), *resource = rules[at].find("resource");
    if (resource == nullptr || (!is(action, "shell") && !is(action, "*"))) continue;
    if (is(rules[at].find("effect"), "allow")) add("shell", *resource, "ask", at + 1);
    if (is(rules[at].find("effect"), "deny") && !is(resource, "*")) {
      add(kTool, *resource, "deny", rules.size());
    }
  }
  add("shell", "*", "ask", 0);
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
