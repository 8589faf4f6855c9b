#include "worktrees/git.h"

#include <algorithm>
#include <csignal>

#include "base/clock.h"
#include "base/exec.h"
#include "base/memory_file.h"
#include "checkouts/host_git.h"
#include "plugin_host/host.h"
#include "policy/git_settings.h"

namespace odh::worktrees {
namespace {

using policy::GitSetting;
using Overrides = std::map<std::string, std::string>;

constexpr std::size_t kLongestOutput = 256 << 20;

/// The caller may be a hook, whose variables name another repository's files.
Environment without_git_variables(const Environment& env) {
  Strings entries = env.entries();
  std::erase_if(entries, [](const std::string& entry) {
    const auto starts_it = [&](const std::string& start) { return entry.starts_with(start); };
    return starts_it("GIT_") &&
           std::ranges::none_of(Strings{"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=",
                                        "GIT_CONFIG_NOSYSTEM=", "GIT_SS", "GIT_LFS_"},
                                starts_it);
  });
  return Environment(entries);
}

Overrides overrides_for(const policy::GitSettings& own, const Environment& env) {
  Overrides all = {{"core.hooksPath", "/dev/null"}, {"core.fsmonitor", ""},
                   {"submodule.recurse", "false"},  {"status.submoduleSummary", "false"},
                   {"maintenance.auto", "false"},   {"gc.auto", "0"}};
  Overrides filters;
  for (const GitSetting& setting : own) {
    if (setting.section == "hook") all["hook." + setting.subsection + ".enabled"] = "false";
    if (setting.section == "filter") filters[setting.key()] = "";
  }
  for (const GitSetting& setting : resolve::user_git_config(env, env.home()).settings) {
    const bool is_command = setting.is("filter", "clean") || setting.is("filter", "smudge") ||
                            setting.is("filter", "process");
    if (is_command && !setting.value.empty()) {
      // One such as python -m nbstripout would find its program among the worktree's files.
      filters[setting.key()] = "cd \"$GIT_DIR\" || exit; " + setting.value;
    } else if (is_command || filters.contains(setting.key())) {
      filters[setting.key()] = setting.value;
    }
  }
  all.merge(filters);
  return all;
}

/// A partial clone fetches while it checks out, with whatever ssh command or helper it names.
bool could_steer_a_fetch(const GitSetting& setting) {
  return !policy::is_harmless(setting, "") && !setting.is("core", "hookspath") &&
         !setting.is("core", "fsmonitor") && !setting.is("core", "worktree") &&
         !contains({"alias", "filter", "hook", "user", "diff", "merge"}, setting.section);
}

std::string content_of(const Fd& file) {
  std::string content = read_from_start(file, kLongestOutput);
  if (content.size() == kLongestOutput) throw Error("git says more than odh can check");
  return content;
}

}  // namespace

Git::Git(const environments::Context& context, const std::string& git_dir,
         const std::string& common_dir, const std::string& work_tree)
    : env_(without_git_variables(context.env)), stop_(context.progress.stop) {
  const std::string folder = work_tree.empty() ? git_dir : work_tree;
  env_ = plugin_host::without_path_entries_in(env_, folder);
  const auto program = checkouts::find_git(env_, folder);
  if (!program) throw Error("git is not on the PATH. Install it.");
  command_ = {*program, "-C", folder, "--git-dir=" + git_dir};
  if (!work_tree.empty()) command_.push_back("--work-tree=" + work_tree);

  resolve::GitConfig own;
  own.read(common_dir + "/config", env_.home());
  own.read(git_dir + "/config.worktree", env_.home());
  int count = 0;
  for (const auto& [key, value] : overrides_for(own.settings, env_)) {
    env_.set("GIT_CONFIG_KEY_" + std::to_string(count), key);
    env_.set("GIT_CONFIG_VALUE_" + std::to_string(count++), value);
  }
  env_.set("GIT_CONFIG_COUNT", std::to_string(count));
  const bool is_offline = std::ranges::any_of(own.settings, could_steer_a_fetch);
  env_.set("GIT_ALLOW_PROTOCOL", is_offline ? "none" : "file:git:http:https:ssh");
  if (is_offline) env_.set("GIT_LFS_SKIP_SMUDGE", "1");
  env_.set("GIT_TERMINAL_PROMPT", "0");
  env_.set("GIT_OPTIONAL_LOCKS", "0");
}

Captured Git::run(const Strings& arguments, std::string_view input) const {
  const Fd in = memory_file(input), out = memory_file(""), err = memory_file("");
  SpawnOptions options{command_, env_.entries(), {in.get(), out.get(), err.get(), held}, true};
  options.argv.insert(options.argv.end(), arguments.begin(), arguments.end());
  const pid_t child = spawn(options);
  bool is_late = false;
  {
    const std::stop_callback cancel(stop_, [child] { ::kill(-child, SIGTERM); });
    const Fd ended = watch_exit(child);
    const std::int64_t begun = steady_ms();
    while (!is_late && !wait_readable(ended.get(), limit_ms))
      is_late = limit_ms >= 0 && steady_ms() - begun >= limit_ms;
    if (is_late) ::kill(-child, SIGKILL);
  }
  const int status = wait_for(child);
  if (stop_.stop_requested()) throw Error("cancelled");
  if (is_late) {
    throw Error("git " + arguments.front() + " does not end, as when a .gitignore is a pipe. " +
                "Check the worktree yourself, and remove it with --force.");
  }
  return {status, false, content_of(out), content_of(err)};
}

std::string Git::output(const Strings& arguments, std::string_view input) const {
  Captured result = run(arguments, input);
  if (result.status == 0) return std::move(result.out);
  // Warnings and hints may come first.
  const std::size_t cause = std::min(result.err.find("fatal: "), result.err.find("error: "));
  throw Error("git " + arguments.front() + " failed: " +
              checkouts::complaint(result.err.substr(cause == std::string::npos ? 0 : cause)));
}

std::string Git::commit(const std::string& name) const {
  if (name.find_first_of(std::string_view("\n\0", 2)) != std::string::npos) return "";
  const std::string said =
      output({"cat-file", "--batch-check=%(objectname)"}, name + "^{commit}\n");
  return checkouts::is_object_id(trim(said)) ? std::string(trim(said)) : "";
}

}  // namespace odh::worktrees
