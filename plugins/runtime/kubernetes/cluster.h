#pragma once

#include <mutex>

#include "common/http.h"
#include "kubernetes/names.h"
#include "kubernetes/proxy.h"

namespace odh::kubernetes {

class Mirror;

/// What the calls of one process share.
struct Shared {
  std::mutex mutex;
  std::map<std::string, Place> places;
  std::map<std::string, std::shared_ptr<const Proxy>> proxies;
  std::map<std::string, std::weak_ptr<Mirror>> mirrors;
};

/// A namespace of a cluster, as one call's caller reaches it.
class Cluster {
 public:
  Cluster(const sdk::Host& host, const sdk::RuntimeCall& call, const Settings& settings,
          Shared& shared);

  const Place& place() const { return place_; }
  const std::string& owner() const { return owner_; }
  std::string object(const std::string& workload) const { return object_name(owner_, workload); }
  /// The parameter that selects this user's objects, or those of one workload.
  std::string own_objects(const std::string& object = "") const;
  /// That of a kind of object, as "pods", or of one of them.
  std::string path(const std::string& kind, const std::string& name = "") const;

  /// Throws the cluster's message, as "cannot `task`: ...", unless the status is below 400 or is
  /// `tolerated`. Throws Unavailable if it cannot be reached.
  HttpExchange send(const HttpExchange::Request& request, const std::string& task,
                    unsigned tolerated = 0) const;
  /// Null for a 404.
  json::value get(const std::string& path, const std::string& task) const;
  Unavailable unreachable(const std::string& why) const;

  /// That of this process's watch, or null.
  std::shared_ptr<Mirror> mirror() const;
  /// Makes it that, unless there is an open one. Returns whichever it is now.
  std::shared_ptr<Mirror> share(const std::shared_ptr<Mirror>& mirror) const;

  int cancel_fd() const { return call.cancel()->fd; }
  void pause(int ms) const { wait_for(-1, 0, cancel_fd(), ms); }

  const sdk::Host& host;
  const sdk::RuntimeCall& call;
  const Settings& settings;

 private:
  const Proxy& proxy() const;
  [[noreturn]] void fail(HttpExchange& refused, const std::string& task) const;

  Shared& shared_;
  std::string stamp_, owner_, key_;
  Place place_;
  mutable std::shared_ptr<const Proxy> proxy_;
};

}  // namespace odh::kubernetes
