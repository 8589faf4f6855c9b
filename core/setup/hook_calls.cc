#include "setup/hook_calls.h"

#include "base/spawn.h"
#include "config/load.h"
#include "protocol/conversation.h"
#include "resolve/workspace.h"
#include "setup/changes.h"
#include "setup/codex_limits.h"
#include "setup/hooks.h"

namespace odh::setup {
namespace {

std::string required(const Json& event, const std::string& key) {
  std::string text = text_in(event, key);
  if (text.empty() || text.find('\0') != std::string::npos) {
    throw Error("the hook's input has no usable " + key + ".");
  }
  return text;
}

/// Codex applies a rule only to words that it can read, and it reads no backslash.
std::string command_line(const Strings& argv) {
  Strings words;
  for (const std::string& word : argv) {
    if (shell_quote(word) == word && word.find('=') == std::string::npos) {
      words.push_back(word);
      continue;
    }
    std::string& quoted = words.emplace_back("'");
    for (const char c : word) quoted += c == '\'' ? std::string(R"('"'"')") : std::string(1, c);
    quoted += "'";
  }
  return join(words, " ");
}

/// Codex takes a rewrite with no other decision than "allow". Its rules still judge the result.
Json rewrite(Json input, const Strings& argv) {
  for (auto& [key, value] : input.as_object()) {
    if (key == "command") value = command_line(argv);
  }
  return Json::Object{{"hookSpecificOutput", Json::Object{{"hookEventName", "PreToolUse"},
                                                          {"permissionDecision", "allow"},
                                                          {"updatedInput", std::move(input)}}}};
}

void end(const Context& context, const protocol::Conversation& conversation) {
  constexpr int kPatienceMs = 15'000;
  write_settings(conversation.file, std::nullopt);
  const Captured ended = run_captured({context.program(), "scope", "end", conversation.scope},
                                      context.env.entries(), kPatienceMs);
  if (ended.status != 0) throw Error(ended.err);
}

}  // namespace

Json answer_hook(const Context& context, const std::string& agent, const Json& event,
                 const std::string& folder) {
  const std::string name = required(event, "hook_event_name");
  const std::string id = required(event, "session_id");
  const protocol::Conversation conversation(context.locations, agent, id);
  if (name == "SessionEnd") {
    end(context, conversation);
    return {};
  }
  // With no sandbox of odh's to go into, nothing may leave Codex's.
  if (agent == "codex" && !config::load(context.env, "", folder).sandbox.enabled) {
    write_settings(conversation.file, std::nullopt);
    return {};
  }
  const bool starts =
      name == "SessionStart" && contains({"startup", "resume"}, text_in(event, "source"));
  if (starts || conversation.workspace().empty()) {
    const std::string project = agent == "claude" ? context.env.path("CLAUDE_PROJECT_DIR") : "";
    write_settings(conversation.file,
                   resolve::find_workspace("", project.empty() ? folder : project, context.env));
  }
  if (name == "SessionStart") return {};

  if (agent == "claude") {
    if (context.env.get(kPrefixVariable) == claude_prefix(context.install)) return {};
    throw Error(std::string(kPrefixVariable) +
                " is not odh's, so commands would not be confined. Run `odh doctor`.");
  }
  const Json& input = event.at("tool_input");
  const std::string command = required(input, "command");
  const CodexTurn turn = codex_turn(text_in(event, "transcript_path"));
  // Codex's rules cannot match a first word in quotes, which the program's path may need.
  Strings argv = {"exec", context.program(), "hook", agent};
  if (codex_rules_ask(context.env, conversation.workspace(), command) || turn.asks_always) {
    argv.emplace_back("--ask");
  }
  argv.insert(argv.end(), {"--", id, turn.access, command});
  return rewrite(input, argv);
}

}  // namespace odh::setup
