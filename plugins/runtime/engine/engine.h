#pragma once

#include "common/client.h"
#include "common/descriptors.h"
#include "common/workload.h"

namespace odh::runtime {

/// A connection to an engine's API.
struct Link {
  Fd socket;
  Fd complaints{};  ///< A file with the stderr of the client that carries it, if one does.
};

/// An engine that has the Docker API and a client like `docker`, as one call's caller reaches it.
class Engine {
 public:
  Engine(const sdk::Host& host, const sdk::RuntimeCall& call) : host(host), call(call) {}
  virtual ~Engine() = default;

  /// Both throw Unavailable.
  virtual std::string program() const = 0;
  virtual Link connect() const = 0;
  /// For an engine that hangs up.
  virtual Unavailable unreachable(const std::string& why) const = 0;

  virtual bool is_remote() const = 0;
  /// Whether it has another machine's files and clock, as it also does behind a node's socket.
  bool is_elsewhere() const { return is_remote() || call.variable("ODH_ENGINE_FORWARDED") == "1"; }
  /// Whether its client gives a container settings that the API alone would not.
  virtual bool client_has_defaults() const = 0;
  /// Whether its client's mounts reach Podman through the Docker API.
  virtual bool client_garbles_mounts() const = 0;
  /// What a client of the Docker API needs in its environment.
  virtual Variables api_variables() const { return {}; }
  virtual Strings traits() const { return {}; }
  /// Adds flags and files to its client's `build`.
  virtual void prepare_build(sdk::Process& /*client*/) const {}
  virtual Strings cache_flags(const std::string& source) const {
    return {"--cache-from=" + source};
  }
  /// What to tell its client to pull.
  virtual std::string source_of(const std::string& reference) const { return reference; }
  /// What makes its client's `push` print the digest last on stdout.
  virtual Strings push_flags() const { return {}; }
  /// Adds what a container needs on this engine.
  virtual void adapt(Workload& /*workload*/) const {}

  int cancel_fd() const { return call.cancel()->fd; }

  const sdk::Host& host;
  const sdk::RuntimeCall& call;

 protected:
  /// Through the client, which knows the user's keys and certificates.
  Link connect_through_client() const;
};

}  // namespace odh::runtime
