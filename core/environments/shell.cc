#include "environments/shell.h"

#include "base/channel.h"
#include "environments/start_log.h"
#include "inside/away.h"

namespace odh::environments {
namespace {

Error not_running(const Site& site) {
  return Error("the environment is not running. Start it with: odh up " +
               printable(shell_quote(site.record.folder)));
}

devcontainer::Variables variables_of(const Site& site) {
  if (!site.record.made) throw not_running(site);
  const Made& made = *site.record.made;
  return {site.context.env, site.record.folder, made.folder, made.devcontainer_id};
}

}  // namespace

void require_running(const Site& site) {
  const auto container = site.inspect();
  if (!container || container->state != "running") throw not_running(site);
}

Shell::Shell(const Site& site)
    : site_(site),
      variables_(variables_of(site)),
      settings_(variables_.replace(site.record.made.value().settings)),
      ssh_agent_(site.context.config->forward_ssh_agent ? site.env.path("SSH_AUTH_SOCK") : "") {}

inside::Start Shell::command(Strings argv) const {
  const Json* probe = settings_.find("userEnvProbe");
  inside::Start start{std::move(argv), site_.record.made.value().folder,
                      probe && probe->is_string() ? probe->as_string() : "loginInteractiveShell"};
  const Json* variables = settings_.find("remoteEnv");
  if (variables == nullptr || !variables->is_object()) return start;
  for (const auto& [name, value] : variables->as_object()) {
    start.env.push_back(value.is_string() ? name + "=" + value.as_string() : name);
  }
  return start;
}

Fd Shell::connect() {
  const std::stop_token& stop = site_.context.progress.stop;
  // An agent is the caller's, and lent for as long as the command runs.
  Fd served = ssh_agent_.empty() ? connect_unix(link_socket(site_)) : Fd();
  if (served && inside::is_ready(served.get(), stop)) return served;

  const std::lock_guard lock(mutex_);
  if (!own_ || own_->is_over()) own_ = std::make_unique<Link>(site_, ssh_agent_);
  auto [ours, theirs] = socket_pair();
  own_->attach(std::move(theirs));
  if (inside::is_ready(ours.get(), stop)) return std::move(ours);
  if (stop.stop_requested()) throw Error("cancelled");
  require_running(site_);
  throw Error(
      "odh's helper does not start in the container: " + std::exchange(own_, nullptr)->complaint() +
      ". See `odh logs`, or try `odh rebuild`.");
}

int Shell::run(const inside::Start& start, inside::Caller caller) {
  caller.stop = site_.context.progress.stop;
  return inside::run_command(connect(), start, caller);
}

int Shell::run_shown(const inside::Start& start, int in) {
  const runtimes::Progress progress = for_hostile_text(site_.context.progress);
  const auto say = [&](int /*stream*/, std::string_view text) { progress.say(text); };
  return run(start, {.in = in, .output = say});
}

void Shell::exchange_commits() {
  if (site_.record.is_away()) return site_.away_git().exchange(for_git());
  const checkouts::PrivateGit git = site_.git();
  if (git.has_news()) git.exchange(for_git());
}

void Shell::send_branch() {
  const std::string note = site_.away_git().send(for_git(), inside::kHelper, inside::kWorkspace);
  if (!note.empty()) site_.say(note);
}

checkouts::RunInside Shell::for_git() {
  return [this](const Strings& argv, int in, int out, int err, int timeout_ms) {
    const auto pass_on = [&](int stream, std::string_view bytes) {
      if (const int fd = stream == 1 ? out : err; fd >= 0) write_all(fd, bytes);
    };
    return run({.argv = argv, .folder = "/"},
               {.in = in, .output = pass_on, .timeout_ms = timeout_ms});
  };
}

}  // namespace odh::environments
