#include "setup/conversation.h"

#include "base/spawn.h"
#include "resolve/digest.h"
#include "resolve/workspace.h"
#include "setup/changes.h"

namespace odh::setup {

Conversation::Conversation(const Context& context, const std::string& agent, const std::string& id)
    : context_(context),
      scope_(agent + "-" + to_hex(resolve::sha256(id)).substr(0, 24)),
      file_(context.locations.state_dir + "/conversations/" + scope_) {}

void Conversation::start(const std::string& folder) const {
  write_settings(file_, resolve::find_workspace("", folder, context_.env));
}

std::string Conversation::workspace() const {
  return read_settings(file_).value_or("");
}

void Conversation::end() const {
  constexpr int kPatienceMs = 10'000;
  write_settings(file_, std::nullopt);
  const Captured ended = run_captured({context_.program(), "scope", "end", scope_},
                                      context_.env.entries(), kPatienceMs);
  if (ended.status != 0) throw Error("cannot end the scope " + scope_ + ": " + ended.err);
}

Strings Conversation::run_argv(const std::string& command) const {
  const std::string folder = workspace();
  if (folder.empty()) {
    throw Error(
        "odh's hook has not seen this conversation, so the command did not run. Check that the "
        "agent's hooks are switched on, with `odh doctor`.");
  }
  return {context_.program(), "run", "--workspace", folder, "--scope", scope_, "-c", command};
}

}  // namespace odh::setup
