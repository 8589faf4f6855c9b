#include "runs/scopes.h"

#include <algorithm>
#include <chrono>

#include "base/error.h"
#include "base/files.h"
#include "base/memory_file.h"
#include "protocol/rendezvous.h"

namespace odh::runs {
namespace {

bool includes(const config::Entries& list, const config::Entries& part) {
  return std::ranges::all_of(part, [&](const config::Entry& entry) {
    return std::ranges::count(list, entry.value, &config::Entry::value) != 0;
  });
}

bool reaches_no_more(const config::Sandbox& one, const config::Sandbox& other) {
  const auto is_open = [&](std::uint16_t port) {
    return std::ranges::count(other.host_ports, port) != 0;
  };
  return includes(other.domains, one.domains) && includes(one.deny_domains, other.deny_domains) &&
         std::ranges::all_of(one.host_ports, is_open) &&
         (!one.ask_unlisted_domains || other.ask_unlisted_domains);
}

}  // namespace

std::shared_ptr<Scopes::Scope> Scopes::open(const std::string& name) {
  if (const auto found = scopes_.find(name); found != scopes_.end()) return found->second;
  const std::string socket = protocol::scope_socket(locations_, name);
  auto made = std::make_shared<Scope>();
  made->ledger = memory_file("");
  make_folders(protocol::scopes_folder(locations_));
  made->listening = listen_(socket);
  return scopes_[name] = made;
}

void Scopes::close_if_unused(const std::string& name, Scope& scope) {
  if (scope.held || !scope.members.empty()) return;
  scope.listening.reset();
  scopes_.erase(name);
}

std::shared_ptr<void> Scopes::hold(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<Scope> scope = open(name);
  scope->held = true;
  return {scope.get(), [this, name, scope](Scope* /*same*/) {
            const std::lock_guard lock(mutex_);
            scope->held = false;
            close_if_unused(name, *scope);
          }};
}

std::unique_ptr<Scopes::Member> Scopes::join(const std::string& name, std::function<void()> stop) {
  constexpr std::size_t kMostMembers = 1000;
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<Scope> scope = open(name);
  if (scope->members.size() >= kMostMembers) {
    throw Error("the scope " + name + " has " + std::to_string(kMostMembers) +
                " runs already. Stop them with: odh scope end " + name);
  }
  std::uint16_t port = kProxyPort;
  while (scope->members.contains(port)) ++port;
  scope->members[port] = std::move(stop);
  return std::make_unique<Member>(*this, name, scope, port);
}

bool Scopes::end(const std::string& name) {
  std::unique_lock lock(mutex_);
  const auto found = scopes_.find(name);
  if (found == scopes_.end()) return true;
  const std::shared_ptr<Scope> scope = found->second;
  for (const auto& member : scope->members) member.second();
  return changed_.wait_for(lock, std::chrono::seconds(10), [&] { return scope->members.empty(); });
}

Scopes::Member::~Member() {
  const std::lock_guard lock(scopes_.mutex_);
  scope_->members.erase(port_);
  scope_->settings.erase(port_);
  if (scope_->maker == this) scope_->maker = nullptr;
  scopes_.close_if_unused(name_, *scope_);
  scopes_.changed_.notify_all();
}

std::shared_ptr<Network> Scopes::Member::network() {
  std::unique_lock lock(scopes_.mutex_);
  scopes_.changed_.wait(lock, [&] { return scope_->maker == nullptr || scope_->maker == this; });
  if (!scope_->network) scope_->maker = this;
  return scope_->network;
}

void Scopes::Member::admit(std::shared_ptr<const config::Sandbox> settings) {
  const std::lock_guard lock(scopes_.mutex_);
  for (const auto& other : scope_->settings) {
    if (reaches_no_more(*other.second, *settings)) continue;
    throw Error(
        "a run in the scope " + name_ +
        " may reach hosts that this one may not. Use another scope, or first run: odh scope end " +
        name_);
  }
  scope_->settings[port_] = std::move(settings);
}

void Scopes::Member::set_network(std::shared_ptr<Network> network) {
  const std::lock_guard lock(scopes_.mutex_);
  if (scope_->maker != this) return;
  scope_->network = std::move(network);
  scope_->maker = nullptr;
  scopes_.changed_.notify_all();
}

int Scopes::Member::socket_ledger() const {
  return scope_->ledger.get();
}

}  // namespace odh::runs
