#include "agents/escapes.h"

#include <algorithm>
#include <cctype>

#include "base/clock.h"
#include "base/random.h"
#include "policy/pattern.h"
#include "resolve/digest.h"

namespace odh::agents {
namespace {

std::string digest_of(const ToolCall& call) {
  return resolve::sha256(call.session + "\n" + std::string(trim(call.text("command"))));
}

bool covers_shell(const std::string& name) {
  constexpr std::string_view kShell = "bash";
  return !name.empty() && policy::Pattern(name).matches({&kShell, 1}, false);
}

}  // namespace

void Escapes::tried(const ToolCall& call) {
  constexpr std::size_t kMostKept = 100'000;
  if (tried_.size() >= kMostKept) tried_.clear();
  tried_.insert(digest_of(call));
}

void Escapes::begin(const ToolCall& call) {
  if (!tried_.contains(digest_of(call))) {
    throw Error(std::string("this tool runs outside the sandbox. Run the same command with ") +
                kSandboxedTool + " first, and come back only if the sandbox is what stops it.");
  }
  open_[call.id] = {log_.start({{call.tool, "-c", call.text("command")}, workspace_, "none", ""}),
                    steady_ms()};
}

std::string with_visible_start(const std::string& command) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view(" _./:@%+,-").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(command, is_plain)) return command;
  // It expands to `true`, under a name that no rule and no earlier "always" covers.
  return "${odh_asks_" + to_hex(random_bytes(3)) + ":-true}\n" + command;
}

void Escapes::end(const std::string& call_id, std::optional<int> status,
                  const std::string& failure) {
  const auto open = open_.extract(call_id);
  if (!open) return;
  std::string detail = "an escape from the sandbox, through the agent's own shell tool";
  if (!failure.empty()) detail += ", which failed or was declined: " + failure;
  log_.finish(open.mapped().run, {"unconfined", status.value_or(failure.empty() ? 0 : 1),
                                  steady_ms() - open.mapped().started_ms, detail});
}

Json asking_before_shell(const Json& permission, bool is_top_level) {
  const auto entries_of = [](const Json& rules) {
    if (rules.is_string()) return Json::Object{{"*", rules}};
    return rules.is_object() ? rules.as_object() : Json::Object{};
  };
  // The last rule that matches wins, so all of the shell's move to the end, in their order.
  Json::Object all, shell;
  if (is_top_level) shell.emplace_back("*", "ask");
  for (const auto& [name, rules] : entries_of(permission)) {
    if (name != "bash") all.emplace_back(name, rules);
    if (!covers_shell(name)) continue;
    for (const auto& rule : entries_of(rules)) {
      std::erase_if(shell, [&](const auto& earlier) { return earlier.first == rule.first; });
      shell.emplace_back(rule.first, rule.second.dump() == "\"deny\"" ? "deny" : "ask");
    }
  }
  if (!shell.empty()) all.emplace_back("bash", std::move(shell));
  return all;
}

}  // namespace odh::agents
