#pragma once

#include "kubernetes/pod_watch.h"

namespace odh::kubernetes {

/// What odh keeps of a StatefulSet.
struct Set {
  std::string uid, record;
  bool wants_pod = false;
};
using Sets = std::map<std::string, Set>;

/// What a process's one watch of a place knows, for its other calls. Thread-safe.
class Mirror {
 public:
  /// `lines` go to the followers, as the result of `watch`.
  void update(const PodWatch& watch, const std::string& lines);
  /// The watch has ended.
  void close();
  bool is_closed() const;
  /// Has the lines of each update. It ends with the watch, or if it is not read.
  Fd follow();

  /// A call has seen this version, so no later answer may be older.
  void expect(std::uint64_t version);
  /// Null while it lags.
  std::shared_ptr<const Pods> pods() const;
  /// What `fetch` last gave, unless a pod or the `mark` has changed since.
  std::shared_ptr<const Sets> sets(const std::string& mark, const std::function<Sets()>& fetch);

 private:
  mutable std::mutex mutex_;
  bool closed_ = false;
  std::vector<Fd> followers_;
  std::shared_ptr<const Pods> pods_;
  std::uint64_t version_ = 0, expected_ = 0, updates_ = 0;
  std::shared_ptr<const Sets> sets_;
  std::pair<std::string, std::uint64_t> sets_as_of_;
};

/// A workload without a pod can change unseen by a watch of pods. So each call that may change one
/// leaves a new mark for the user's other processes, when this ends.
class Change {
 public:
  explicit Change(const sdk::RuntimeCall& call);
  ~Change();
  static std::string mark(const sdk::RuntimeCall& call);

 private:
  Fd file_;
};

}  // namespace odh::kubernetes
