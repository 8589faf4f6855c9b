#include "runner/hooked.h"

#include "base/environment.h"
#include "base/spawn.h"
#include "protocol/conversation.h"

namespace odh::runner {
namespace {

/// Claude Code first sources a copy of the user's shell functions, which the sandbox hides. Every
/// failure would be blamed on that.
std::string without_snapshot(const std::string& script) {
  constexpr std::string_view kEnding = " 2>/dev/null || true && ";
  const std::size_t end = script.find(kEnding);
  const bool sources = script.starts_with("source ") && end != std::string::npos &&
                       script.find("/shell-snapshots/") < end;
  return sources ? script.substr(end + kEnding.size()) : script;
}

/// Codex stands in for this program only in a script that it recognises.
std::string with_apply_patch(const std::string& script) {
  if (script.find("apply_patch") == std::string::npos) return script;
  return R"sh(apply_patch() { codex --codex-run-as-apply-patch "${1-$(cat)}"; }; )sh" + script;
}

}  // namespace

std::optional<Options> hooked_options(Strings args) {
  if (args.size() == 7 && args[2] == "--ask") args.erase(args.begin() + 2);
  if (args.size() != 6 || args[0] != "hook" || args[2] != "--") return std::nullopt;
  const std::string &agent = args[1], &id = args[3], &access = args[4];
  Environment env = Environment::current();
  // Where its hooks are off, a model can call this itself, and must not pick another's workspace.
  if (const std::string own = env.get("CODEX_SESSION_ID");
      agent == "codex" && !own.empty() && id != own && id != env.get("CODEX_THREAD_ID")) {
    throw Error("the command names another conversation, so it did not run.");
  }
  const protocol::Conversation conversation(Locations::from(env), agent, id);
  const std::string script = (agent == "codex" ? with_apply_patch : without_snapshot)(args[5]);
  protocol::Request request{.argv = shell_argv(script),
                            .workspace = conversation.workspace(),
                            .scope = conversation.scope,
                            .of_agent = true,
                            .never_unconfined = agent == "codex"};
  if (request.workspace.empty()) {
    throw Error(
        "odh's hook has not seen this conversation, so the command did not run. Restart the "
        "agent, and check with `odh doctor` that its hooks are switched on.");
  }
  const bool confined = !env.get("CODEX_SANDBOX_NETWORK_DISABLED").empty();
  if (access == "unknown" ? confined : access != "write") env.set("ODH_READ_ONLY", "1");
  request.env = env.entries();
  return Options{std::move(request)};
}

}  // namespace odh::runner
