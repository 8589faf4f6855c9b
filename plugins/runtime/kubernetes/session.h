#pragma once

#include "kubernetes/cluster.h"
#include "kubernetes/websocket.h"

namespace odh::kubernetes {

/// A program that runs in a pod's container, reached through the API server.
class Session {
 public:
  struct Wanted {
    std::string object, container;
    Strings argv;
    bool input = false, terminal = false;
  };
  /// Takes a part of stdout or stderr, and says whether more is wanted.
  using Receiver = std::function<bool(bool is_stderr, std::string_view bytes)>;

  Session(const Cluster& cluster, const Wanted& wanted);

  /// An empty part ends its stdin. False if it has gone. It may run beside `finish`.
  bool write(std::string_view part, int cancel);
  void resize(unsigned columns, unsigned rows);
  /// Its exit status, or nothing once `receive` wants no more.
  std::optional<int> finish(const Receiver& receive);

 private:
  const Cluster& cluster_;
  WebSocket socket_;
};

}  // namespace odh::kubernetes
