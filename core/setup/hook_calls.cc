#include "setup/hook_calls.h"

#include "setup/codex_limits.h"
#include "setup/conversation.h"
#include "setup/hooks.h"
#include "setup/processes.h"

namespace odh::setup {
namespace {

std::string text_in(const Json& event, const std::string& key) {
  const Json* value = event.find(key);
  return value && value->is_string() ? value->as_string() : "";
}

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

Json rewrite(Json input, const char* decision, const Strings& argv) {
  for (auto& [key, value] : input.as_object()) {
    if (key == "command") value = command_line(argv);
  }
  return Json::Object{{"hookSpecificOutput", Json::Object{{"hookEventName", "PreToolUse"},
                                                          {"permissionDecision", decision},
                                                          {"updatedInput", std::move(input)}}}};
}

}  // namespace

Json answer_hook(const Context& context, const std::string& agent, const Json& event,
                 const std::string& folder) {
  const std::string name = text_in(event, "hook_event_name");
  const std::string session = required(event, "session_id");
  const Conversation conversation(context, agent, session);
  if (name == "SessionEnd") {
    conversation.end();
    return {};
  }
  const bool starts =
      name == "SessionStart" && contains({"startup", "resume"}, text_in(event, "source"));
  if (starts || conversation.workspace().empty()) {
    const std::string project = agent == "claude" ? context.env.path("CLAUDE_PROJECT_DIR") : "";
    conversation.start(project.empty() ? folder : project);
  }
  if (name == "SessionStart") return {};

  const std::string tool = required(event, "tool_name");
  const Json& input = event.at("tool_input");
  if (tool != "Bash" && (tool != "Monitor" || input.find("command") == nullptr)) return {};
  const std::string command = required(input, "command");
  if (agent == "claude") {
    if (context.env.get(kPrefixVariable) == claude_prefix(context.install)) return {};
    // The user's rules would not recognise the rewritten command, so the user decides.
    return rewrite(input, "ask", conversation.run_argv(command));
  }
  const CodexTurn turn = codex_turn(text_in(event, "transcript_path"));
  Strings argv = {context.program(), "hook", agent, "--", session, turn.access, command};
  if (codex_rules_ask(context.env, conversation.workspace(), command) || turn.asks_always) {
    argv.insert(argv.begin() + 3, "--ask");
  }
  // Codex takes a rewrite with no other decision. Its rules still judge the result.
  return rewrite(input, "allow", argv);
}

void run_hooked(const Context& context, const std::string& agent, const std::string& session,
                const std::string& access, const std::string& command) {
  Environment env = context.env;
  // Where its hooks are off, a model can call this itself, and must not pick another's workspace.
  if (const std::string own = env.get("CODEX_SESSION_ID");
      agent == "codex" && !own.empty() && session != own && session != env.get("CODEX_THREAD_ID")) {
    throw Error("the command names another conversation, so it did not run.");
  }
  const bool confined = !env.get("CODEX_SANDBOX_NETWORK_DISABLED").empty();
  if (access == "unknown" ? confined : access != "write") env.set("ODH_READ_ONLY", "1");
  become(Conversation(context, agent, session).run_argv(command), env.entries());
}

}  // namespace odh::setup
