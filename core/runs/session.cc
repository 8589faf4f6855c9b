#include "runs/session.h"

#include <algorithm>

#include "base/clock.h"
#include "base/system.h"
#include "runs/allowing.h"
#include "runs/explanations.h"

namespace odh::runs {

using namespace protocol;

constexpr int kBadSystemCall = 128 + 31;  ///< SIGSYS, on Linux.

Session::~Session() {
  gate_.reset();
  if (network_) network_->used = true;  // Its guard never said that all had gone.
  try {
    if (run_ != 0) log_finish("lost", 0);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the log shows it as lost anyway.
  }
}

void Session::serve() {
  std::optional<Message> message = channel_.receive();
  if (message && message->is<EndScope>()) {
    if (facilities_.scopes.end(message->as<EndScope>().name)) send(EndScope{});
    return;
  }
  if (!message || !message->is<Hello>() || message->as<Hello>().identity != facilities_.identity)
    return;

  constexpr std::int64_t kLookAgainMs = 20;
  for (std::int64_t pause = kLookAgainMs;;) {
    const bool follows_files =
        gate_ && !launch_->wrapper && !terms_->settings->deny_workspace_patterns.empty();
    if ((follows_files || questions_) && !wait_readable(channel_.fd(), static_cast<int>(pause))) {
      const std::int64_t before = steady_ms();
      if (follows_files) hide_new_files();
      if (questions_) mention_questions();
      pause = std::max(kLookAgainMs, 20 * (steady_ms() - before));  // It may have had to scan.
      continue;
    }
    // Except on Windows, a read alone gives up after a while.
    if (terms_ && kSystem != System::windows) wait_readable(channel_.fd(), -1);
    message = channel_.receive();
    if (!message) return;
    if (message->is<Request>()) on_request(message->as<Request>());
    if (!terms_) return;
    if (!launch_ && (message->is<Ready>() || (message->is<Exited>() && !unconfined_))) return;
    if (message->is<Ready>()) on_ready(std::move(message->fds));
    if (message->is<Failed>()) refuse(message->as<Failed>().reason, false);
    if (message->is<Denied>()) deny(message->as<Denied>().denial);
    if (message->is<Dialled>()) {
      const auto denial =
          explain_direct(message->as<Dialled>(), *terms_->settings, forbidden_ports_);
      if (denial) deny(*denial);
    }
    if (message->is<Exited>()) on_exit(message->as<Exited>());
  }
}

void Session::on_request(Request request) {
  request_ = std::move(request);
  if (started_ms_ == 0) started_ms_ = steady_ms();
  const std::string tried = launch_ ? launch_->backend->name() : "";
  terms_.reset();
  launch_.reset();
  std::shared_ptr<const Guesses::Known> guess;
  Choice choice;
  bool choosing = false;
  try {
    if (facilities_.owner != nullptr) facilities_.owner->claim(request_);
    enter_network();
    if (!request_.second_try) guess = facilities_.guesses.find(request_);
    if (guess && guess->enters_network != (network_ != nullptr)) guess.reset();
    // Either tells the runner that this server is awake.
    if (guess) {
      send(Guess{guess->launcher}, namespaces());
    } else {
      send(Hello{});
    }
    terms_.emplace(facilities_, request_);
    if (!terms_->settings->enabled) return refuse(terms_->settings->off_because, true);
    if (member_) member_->admit(terms_->settings);
    choosing = true;
    choice.make(facilities_.plugins, facilities_.resolver, terms_->inputs(), terms_->host_env,
                request_);
    launch_.emplace(facilities_, request_, *terms_, choice, member_.get(), network_ != nullptr);
    // It makes no network, so the scope's other runs must not wait for one.
    if (launch_->wrapper && member_) member_->set_network(nullptr);
    if (launch_->wrapper) launch_->wrapper->set_up([this] { send(Hello{}); });
  } catch (const std::exception& error) {
    return refuse(error.what(), choosing && !choice.any_works);
  }
  if (run_ != 0 && tried != launch_->backend->name()) {
    detail_ = "it failed to start, so " + launch_->backend->name() + " was tried";
    log_finish("setup_failed", kSetupFailed);
    run_ = 0;
    finished_ = false;
    detail_.clear();
  }
  log_start();
  Plan& plan = launch_->plan;
  if (launch_->wrapper) {
    facilities_.guesses.forget(request_);
    return send(plan);
  }
  if (guess && guess->launcher == plan.launcher) {
    plan.launcher = {};
  } else {
    facilities_.guesses.remember(request_, {network_ != nullptr, plan.launcher});
  }
  std::vector<int> fds = namespaces();
  fds.insert(fds.begin(), {launch_->lock.get(), launch_->ledger.get()});
  send(plan, fds);
}

void Session::enter_network() {
  if (!request_.scope.empty() && !member_) {
    member_ = facilities_.scopes.join(request_.scope, [this] { send(EndScope{}); });
  }
  network_ = member_ ? member_->network() : nullptr;
  if (!network_ && !request_.second_try) network_ = facilities_.spare_networks.take();
}

std::vector<int> Session::namespaces() const {
  if (!network_) return {};
  return {network_->owner.get(), network_->space.get()};
}

void Session::refuse(const std::string& reason, bool may_run_unconfined) {
  unconfined_ = may_run_unconfined && !request_.never_unconfined && terms_ &&
                (!terms_->settings->enabled || terms_->settings->run_on_failure);
  detail_ = reason;
  member_.reset();
  if (launch_) launch_->wrapper.reset();
  log_start();
  if (!unconfined_) log_finish("setup_failed", kSetupFailed);
  send(Refusal{reason, unconfined_, terms_ ? terms_->limits.wall_ms : 0});
}

void Session::open_gate() {
  forbidden_ports_ = forbidden_ports(facilities_, *terms_->config);
  egress::GateOptions options{terms_->settings, forbidden_ports_,
                              [this](const Denial& denial) { deny(denial); }};
  if (terms_->settings->ask_unlisted_domains) {
    questions_ = std::make_shared<OpenQuestions>();
    options.ask = questions_->watching(
        facilities_.approvals.ask_host(terms_->config, terms_->host_env, terms_->workspace));
  }
  gate_ = facilities_.proxy.open(std::move(options));
}

void Session::on_ready(std::vector<Fd> doors) {
  if (launch_->wrapper) {
    open_gate();
    return gate_->serve_proxy(launch_->wrapper->take_listener());
  }
  if (!network_) network_ = Network::adopt(std::move(doors.at(0)));
  if (member_) member_->set_network(network_);
  open_gate();
  gate_->serve_proxy(std::move(doors.at(1)));
  std::size_t next = 2;
  for (const std::uint16_t port : launch_->host_ports) {
    finish_listener(doors.at(next).get(), port);
    gate_->serve_host_port(std::move(doors[next++]), port);
  }
  if (next == doors.size()) return;
  for (const std::string& problem : gate_->expose(std::move(doors[next]))) send(Notice{problem});
}

void Session::mention_questions() {
  for (const std::string& target : questions_->newly_overdue()) {
    send(Notice{target + " is waiting for approval, on the dashboard or in `odh approvals list`"});
  }
}

void Session::explain_exit(const Exited& exit) {
  for (const std::string& target : questions_ && !exit.lingers ? questions_->all() : Strings()) {
    deny({"host", target,
          "sandbox.domains has no entry for it, and the command ended before anyone answered",
          "Run it again, and answer on the dashboard or with `odh approvals`."});
  }
  if (exit.status == 0) return;
  for (const Denial& denial : hidden_files_named(request_, terms_->locations.home, launch_->files))
    deny(denial);
  if (exit.status == kBadSystemCall && !launch_->wrapper) {
    deny({"exec", "a program for another architecture, such as 32-bit x86",
          "the sandbox cannot judge its system calls (built in)", "Run it outside the sandbox."});
  }
}

/// With a profile nothing says that the command started, and a backend's own failure is 1.
std::string Session::failure_behind(const Exited& exit) {
  if (unconfined_ || exit.status != 1 || !uses_profile(*launch_->backend)) return {};
  const plugin_host::Probe again = launch_->backend->probe();
  if (again.works) return {};
  facilities_.plugins.forget_probes();
  return "the backend " + launch_->backend->name() + " could not start a sandbox: " + again.detail;
}

void Session::on_exit(const Exited& exit) {
  const std::string failure = failure_behind(exit);
  if (!failure.empty()) {
    detail_ = failure;
    log_finish("setup_failed", kSetupFailed);
  }
  if (!unconfined_) explain_exit(exit);
  if (!exit.lingers) gate_.reset();
  if (launch_) launch_->wrapper.reset();
  log_finish(unconfined_ ? "unconfined" : exit.outcome, exit.status);
  if (network_ && (exit.lingers || !exit.network_unused)) network_->used = true;
  if (!exit.lingers) {
    member_.reset();
    facilities_.spare_networks.keep(std::move(network_));
  }
  std::unique_lock lock(denials_mutex_);
  const Recorded recorded{denials_, failure};
  lock.unlock();
  send(recorded);
}

void Session::deny(const Denial& denial) {
  {
    const std::lock_guard lock(denials_mutex_);
    if (denials_.size() >= 3 * kMaxDenials || !add_if_new(denials_, denial)) return;
  }
  try {
    facilities_.log.deny(run_, with_allowance(denial, terms_->env));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the runner still reports it.
  }
}

void Session::hide_new_files() {
  resolve::FilePolicy& files = launch_->files;
  const index::Snapshot now = files.index->current();
  if (now == files.indexed) return;
  Hide hide;
  for (const index::Found& found : *now) {
    if (!std::ranges::binary_search(*files.indexed, found.path, {}, &index::Found::path) &&
        !files.judge.judge(found.path, found.type == FileType::folder).read.allowed) {
      hide.paths.push_back(found.path);
    }
  }
  files.indexed = now;
  if (!hide.paths.empty()) send(hide);
}

void Session::log_start() {
  if (run_ != 0) return;
  run_ = facilities_.log.start({request_.argv, terms_ ? terms_->workspace : request_.cwd,
                                launch_ ? launch_->backend->name() : "", request_.scope});
}

void Session::log_finish(const std::string& outcome, int status) {
  if (std::exchange(finished_, true)) return;
  facilities_.log.finish(run_, {outcome, status, steady_ms() - started_ms_, detail_});
}

}  // namespace odh::runs
