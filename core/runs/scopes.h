#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/locations.h"
#include "config/config.h"
#include "runs/networks.h"

namespace odh::runs {

/// The first port of a sandbox's proxy. It lies above the ports that the kernel hands out.
inline constexpr std::uint16_t kProxyPort = 61080;

/// The groups of runs that share a loopback. A scope lasts for as long as it has a member or
/// is held, and has a socket of its own, so that later runs find it whichever server holds it.
/// Thread-safe.
class Scopes {
  struct Scope;

 public:
  /// One run's membership, until it is destroyed.
  class Member {
   public:
    Member(Scopes& scopes, std::string name, std::shared_ptr<Scope> scope, std::uint16_t port)
        : scopes_(scopes), name_(std::move(name)), scope_(std::move(scope)), port_(port) {}
    Member(const Member&) = delete;
    ~Member();

    /// Waits while another run is making the scope's network. Null: this run must make it.
    std::shared_ptr<Network> network();
    /// Throws Error if another member may reach more than `settings` allow: on a shared loopback,
    /// this run could use that one's proxy.
    void admit(std::shared_ptr<const config::Sandbox> settings);
    void set_network(std::shared_ptr<Network> network);
    std::uint16_t proxy_port() const { return port_; }
    int socket_ledger() const;

   private:
    Scopes& scopes_;
    std::string name_;
    std::shared_ptr<Scope> scope_;
    std::uint16_t port_;
  };

  /// `listen` serves a socket until what it returns is destroyed.
  using Listen = std::function<std::shared_ptr<void>(const std::string& path)>;
  Scopes(Locations locations, Listen listen)
      : locations_(std::move(locations)), listen_(std::move(listen)) {}

  /// `stop` asks the run to end. It is called with a lock held, until the member is destroyed.
  std::unique_ptr<Member> join(const std::string& name, std::function<void()> stop);

  /// Keeps the scope and its socket between runs, until the result is destroyed.
  std::shared_ptr<void> hold(const std::string& name);

  /// Stops every run of the scope. False if some were still there after ten seconds.
  bool end(const std::string& name);

 private:
  struct Scope {
    std::shared_ptr<void> listening;
    std::shared_ptr<Network> network;
    const Member* maker = nullptr;
    Fd ledger;
    bool held = false;
    std::map<std::uint16_t, std::function<void()>> members;  ///< By proxy port.
    std::map<std::uint16_t, std::shared_ptr<const config::Sandbox>> settings;
  };

  // These two need the lock.
  std::shared_ptr<Scope> open(const std::string& name);
  void close_if_unused(const std::string& name, Scope& scope);

  const Locations locations_;
  const Listen listen_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, std::shared_ptr<Scope>> scopes_;
};

}  // namespace odh::runs
