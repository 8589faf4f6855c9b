// What an agent is given as its shell, and starts its MCP servers with:
//   bash ARGUMENT...                   the user's shell with these arguments, in the sandbox
//   bash --mcp NAME PROGRAM ARGUMENT...
//   bash --tool PROGRAM ARGUMENT...    a program that the agent itself starts, such as a formatter
// Its own folder, or else ODH_AGENT, names the agent's server. ODH_SET_X=y gives the command X=y.

#include <algorithm>

#include "base/environment.h"
#include "base/path.h"
#include "base/spawn.h"
#include "protocol/rendezvous.h"
#include "runner/outcome.h"
#include "runner/run.h"

namespace odh::runner {
namespace {

/// The agent's own terminal starts the shell this way, for a person.
int run_for_person(const Strings& args, const Environment& env) {
  Strings argv = {env.path("SHELL").empty() ? default_shell() : env.path("SHELL")};
  argv.insert(argv.end(), args.begin(), args.end());
  return wait_for(spawn({.argv = argv, .env = env.entries(), .fds = {0, 1, 2}}));
}

std::string server_of(std::string_view own_name, const Environment& env) {
  std::string_view folder = parent_of(own_name);
  if (!folder.ends_with(protocol::kOwnShellSuffix)) return env.get("ODH_AGENT");
  folder.remove_suffix(protocol::kOwnShellSuffix.size());
  return std::string(folder);
}

int run_for_agent(const Strings& args, const std::string& server, const Environment& env) {
  protocol::Request request{.argv = args, .agent = server};
  if (request.agent.empty()) {
    throw Error(
        "the command did not run, because odh's plugin is not loaded in this agent. Run `odh "
        "doctor` in the project to see why.");
  }
  if (args.size() > 2 && args[0] == "--mcp") {
    request.mcp_server = args[1];
    request.argv.assign(args.begin() + 2, args.end());
  } else if (args.size() > 1 && args[0] == "--tool") {
    request.argv.erase(request.argv.begin());
  } else {
    request.argv.insert(request.argv.begin(), default_shell());
    if (args.size() == 2 && args[0] == "-c") request.argv = shell_argv(args[1]);
    request.by_shell = true;
  }
  constexpr std::string_view kDeclared = "ODH_SET_";
  for (const std::string& entry : env.entries()) {
    if (entry.starts_with(kDeclared)) {
      request.declared.push_back(entry.substr(kDeclared.size()));
    } else {
      request.env.push_back(entry);
    }
  }
  return run({std::move(request)});
}

}  // namespace
}  // namespace odh::runner

int main(int count, char** words) try {
  using namespace odh;
  const Strings args(words + 1, words + count);
  const bool interactive = std::ranges::all_of(
      args, [](const std::string& arg) { return contains({"-l", "-i", "--login"}, arg); });
  const Environment env = Environment::current();
  if (interactive) return runner::run_for_person(args, env);
  return runner::run_for_agent(args, runner::server_of(words[0], env), env);
} catch (const std::exception& error) {
  odh::runner::say(error.what());
  return odh::protocol::kSetupFailed;
}
