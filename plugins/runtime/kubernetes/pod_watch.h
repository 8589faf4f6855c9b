#pragma once

#include "kubernetes/cluster.h"
#include "kubernetes/pod_status.h"

namespace odh::kubernetes {

/// The user's pods, or one of them, as they are now and as they change.
class PodWatch {
 public:
  /// It lists them, and watches only once it is asked to wait.
  explicit PodWatch(const Cluster& cluster, const std::string& object = "");

  const Pods& pods() const { return pods_; }
  /// Every change up to this version is in `pods`.
  std::uint64_t version() const { return version_; }
  /// The version of the last change that it saw.
  std::uint64_t last_change() const { return last_change_; }

  /// The pods that changed, also those that are gone. None after `ms` of silence.
  std::vector<Pod> wait(int ms);

 private:
  std::vector<Pod> list();
  void open();
  void apply(const json::value& event, std::vector<Pod>& changed);
  void keep(Pod pod);

  const Cluster& cluster_;
  const std::string path_;
  Pods pods_;
  std::map<std::string, std::string> endings_;
  std::uint64_t version_ = 0, last_change_ = 0;
  std::string resume_at_, pending_;
  std::optional<HttpExchange> stream_;
};

}  // namespace odh::kubernetes
