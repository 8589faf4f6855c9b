#include "agents/desk.h"

#include <set>
#include "runs/allowing.h"

#include "agents/instructions.h"
#include "agents/search_output.h"
#include "agents/web_fetch.h"
#include "base/clock.h"
#include "base/path.h"
#include "protocol/rendezvous.h"
#include "resolve/digest.h"
#include "runs/standstill.h"

namespace odh::agents {
namespace {

using enum Access::Kind;

constexpr const char* kShellDescription =
    "Runs a command OUTSIDE the sandbox, after asking the user. Always use bash_sandboxed first. "
    "This tool takes only a command that bash_sandboxed has already tried, word for word, in this "
    "conversation. Use it only when the sandbox is what stopped the command, and say why.";

ToolCall call_in(const Json& message) {
  const std::string& session = message.at("session").as_string();
  return {message.at("tool").as_string(), session, session + " " + message.at("call").as_string(),
          message.at("args")};
}

bool is_shell(const ToolCall& call) {
  return call.tool == "bash" || call.tool == "shell";
}

/// The real folder that a search of `path` covers. OpenCode 1 searches a file's whole folder.
std::string folder_searched(const std::string& path) {
  const ResolvedPath found = resolve_path(path);
  return found.type == FileType::folder ? found.real : std::string(parent_of(found.real));
}

}  // namespace

Desk::Desk(OpenCode& agent, runs::Facilities& facilities)
    : agent_(agent),
      facilities_(facilities),
      request_{.env = agent.env.entries(), .cwd = agent.instance.directory},
      escapes_(facilities.log, agent.workspace),
      shell_(protocol::scope_socket(facilities.locations, agent.instance.scope)) {
  agent.claim(request_);
}

runs::Terms Desk::terms() {
  return {facilities_, request_};
}

Bases Desk::bases() const {
  const Instance& instance = agent_.instance;
  return {instance.version, instance.directory, instance.worktree, agent_.env.home()};
}

Desk::Tools Desk::file_tools() {
  latest_.reset();
  const runs::Terms now = terms();
  if (!now.settings->enabled) return nullptr;
  latest_ = std::make_shared<FileTools>(facilities_.resolver.resolve(now.inputs()), agent_.env);
  latest_at_ = steady_ms();
  return latest_;
}

Desk::Tools Desk::recent_file_tools() {
  constexpr std::int64_t kFreshMs = 100;
  return latest_ && steady_ms() < latest_at_ + kFreshMs ? latest_ : file_tools();
}

Json Desk::start() {
  Strings notices = agent_.notices();
  try {
    const runs::Terms now = terms();
    notices.insert(notices.end(), now.config->notices.begin(), now.config->notices.end());
    if (!now.settings->enabled)
      notices.push_back("the sandbox is switched off: " + now.settings->off_because);
  } catch (const Error& error) {
    // Each call reads the config again, so it can be repaired without a restart.
    notices.emplace_back(error.what());
  }
  return Json::Object{
      {"socket", protocol::scope_socket(facilities_.locations, agent_.instance.scope)},
      {"wrapper", shell_.path()},
      {"escapeShell", agent_.shell_for_escapes()},
      {"mode", agent_.in_tool_mode() ? "tool" : "wrap"},
      {"shellDescription", kShellDescription},
      {"escapesMustAsk", agent_.in_tool_mode() && agent_.escapes_must_ask()},
      {"languageServers", agent_.user_enabled_language_servers()},
      {"notices", notices}};
}

void Desk::refuse(const std::string& tool, const Denial& denial) {
  store::RunLog& log = facilities_.log;
  const std::int64_t run =
      log.start({{tool, denial.target}, agent_.workspace, "agent tool", agent_.instance.scope});
  log.deny(run, runs::with_allowance(denial, agent_.env));
  log.finish(run, {"exited", 1});
  throw Error("the sandbox denied this (" + denial.kind + " " + printable(denial.target) +
              "). Rule: " + printable(denial.rule) + ". " + printable(denial.remedy));
}

void Desk::require(const FileTools& tools, const std::string& tool, const Access& access) {
  if (const auto denial = tools.denial_of(access)) refuse(tool, *denial);
}

void Desk::require_instructions(const FileTools& tools, const std::string& tool,
                                const Strings& paths) {
  if (const auto denial = tools.denial_of_instructions(paths)) refuse(tool, *denial);
}

Json Desk::before(const Json& message) {
  const ToolCall call = call_in(message);
  if (is_shell(call) && agent_.in_tool_mode() && terms().settings->enabled) {
    escapes_.begin(call);
    return Json::Object{{"command", with_visible_start(call.text("command"))}};
  }
  if (const auto denial = denial_of_tool(call, agent_.instance.version);
      denial && terms().settings->enabled)
    refuse(call.tool, *denial);
  const std::vector<Access> accesses = accesses_of(call, bases());
  if (accesses.empty()) return Json::Object{};

  Fd lock = runs::hold_names_still(facilities_.locations, agent_.workspace);
  const Tools tools = file_tools();
  if (!tools) return Json::Object{};
  Strings hidden, written;
  for (const Access& access : accesses) {
    require(*tools, call.tool, access);
    const std::set<std::string> spellings = {resolve_path(access.path).real, access.path};
    if (access.kind == search) {
      const std::string folder = folder_searched(access.path);
      if (agent_.instance.version == 1) require(*tools, call.tool, {search, folder});
      hidden = tools->hidden_below(folder);
    } else if (access.kind == write) {
      written.insert(written.end(), spellings.begin(), spellings.end());
    } else {
      for (const std::string& path : spellings)
        require_instructions(*tools, call.tool, linked_instructions(path));
    }
  }
  holds_[call.id] = {call.session, std::move(lock)};
  return Json::Object{{"hidden", hidden}, {"written", written}};
}

std::string Desk::filtered(const ToolCall& call, const std::string& output) {
  const Tools tools = recent_file_tools();
  if (!tools) return output;
  const std::string asked = accesses_of(call, bases()).back().path;
  const bool is_folder = resolve_path(asked).type == FileType::folder;
  const std::string shown = absolute_path(is_folder ? asked : parent_of(asked), "/");
  const std::string real = folder_searched(asked);
  const bool names_only = call.tool == "glob";
  const IsShown is_shown = [&](const std::string& printed) {
    const std::string path = absolute_path(printed, "/");
    // Results are printed below the path as it was asked for, wherever that leads.
    const bool below = is_within(path, shown) && (is_folder || agent_.instance.version == 1);
    const std::string file = below ? join_path(real, relative_to(path, shown)) : path;
    return !tools->denial_of({read, names_only ? std::string(parent_of(file)) : file});
  };
  return names_only ? filter_glob_output(output, is_shown) : filter_grep_output(output, is_shown);
}

Json Desk::after(const Json& message) {
  const ToolCall call = call_in(message);
  const auto hold = holds_.extract(call.id);
  const Json* failure = message.find("failure");
  const Json* status = message.find("status");
  if (call.tool == kSandboxedTool && failure == nullptr) escapes_.tried(call);
  escapes_.end(call.id, status ? std::optional<int>(status->as_int()) : std::nullopt,
               failure ? failure->as_string() : "");
  const Json* output = message.find("output");
  if (output == nullptr) return Json::Object{};
  return Json::Object{{"output", filtered(call, output->as_string())}};
}

Json Desk::permission(const Json& message) {
  const std::string& action = message.at("action").as_string();
  if (const Tools tools = recent_file_tools()) {
    for (const std::string& path : message.at("resources").as_strings()) {
      require(*tools, action,
              {action == "read" ? read : write, absolute_path(path, agent_.instance.directory)});
    }
  }
  return Json::Object{};
}

Json Desk::turn(const Json& message) {
  const std::string& session = message.at("session").as_string();
  std::erase_if(holds_, [&](const auto& hold) { return hold.second.session == session; });
  if (message.find("stopped") != nullptr) return Json::Object{};
  const bool before_reading = message.find("reading") != nullptr;
  Fd lock = before_reading ? runs::hold_names_still(facilities_.locations, agent_.workspace) : Fd();
  const std::string taint =
      facilities_.locations.state_dir + "/tainted-" + to_hex(resolve::sha1(session));
  if (file_type(taint) != FileType::missing) {
    throw Error("this conversation's instructions came from a hidden file. Start a new one.");
  }
  const Strings paths = agent_.self_read_files(resolve_path(agent_.instance.directory).real);
  std::optional<Denial> denial;
  try {
    const auto tools = paths.empty() ? nullptr : file_tools();
    if (tools) denial = tools->denial_of_instructions(paths);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): no tool works, and each will say why.
  }
  // OpenCode 2 has written the instructions into the conversation by now.
  if (denial && agent_.instance.version > 1) replace_file(taint, "");
  if (denial) refuse("instructions", *denial);
  if (lock) holds_[session] = {session, std::move(lock)};
  return Json::Object{};
}

Json Desk::fetch(const Json& message) {
  const runs::Terms now = terms();
  if (!now.settings->enabled) return Json::Object{};
  const auto target =
      egress::Target::of(message.at("host").as_string(), message.at("port").as_int());
  if (!target) throw Error("the URL names no host. Use one that starts with http:// or https://.");
  const auto denial =
      denial_of_fetch(*now.settings, *target, runs::forbidden_ports(facilities_, *now.config),
                      facilities_.approvals.ask_host(now.config, now.host_env, now.workspace));
  if (denial) refuse("webfetch", *denial);
  return Json::Object{};
}

}  // namespace odh::agents
