#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "approvals/request.h"
#include "base/json.h"
#include "base/text.h"
#include "checkouts/checkout.h"
#include "store/database.h"

namespace odh::environments {

/// What odh remembers of a container that it made. It holds no host variable's value.
struct Made {
  std::string runtime, container, image;
  std::string user, folder;  ///< Of its commands.
  std::string devcontainer_id;
  Json settings = Json::Object{};  ///< The merged configuration, with its variables as written.
  std::string access,
      mounts;  ///< Digests of what it may do to the host as written, and of its real mounts.
  approvals::Changes effects;
  std::int64_t checkout_inode = 0;
  static constexpr std::int64_t kAllSteps = 1'000'000'000;
  std::int64_t steps_done = 0;  ///< Of the commands that follow its creation.
  std::string started;          ///< The start for which postStartCommand has run.
  /// On a cluster, where each start has new files: the one that `steps_done` counts for.
  std::string prepared;

  bool is_adopted() const { return access.empty(); }
};

/// A checkout's environment.
struct Record {
  std::string id, project, folder;
  std::string config_name;  ///< Which of several configs.
  std::optional<Made> made;
  /// A start that waits: "up", "rebuild" or "fresh", and the request's fingerprint.
  std::string blocked_action, blocked_on;
  std::string failure;  ///< Of the last start.
  std::string node;     ///< Where its container runs; "" for here, or as `plugins.runtime` says.
  std::string place;    ///< Its cluster's, if it is on one.

  /// Whether it shares no file with this machine.
  bool is_away() const { return !node.empty() || is_on_cluster(); }
  bool is_on_cluster() const { return !place.empty(); }
  /// For a message.
  std::string whereabouts() const {
    return !node.empty() ? node : is_on_cluster() ? printable(place) : "this machine";
  }
  std::string name() const { return "odh-" + id; }
};

struct Project {
  std::int64_t id = 0;
  std::string path;
};

/// The projects and their environments. Thread-safe.
class Registry {
 public:
  explicit Registry(store::Database& database) : database_(database) {}

  Project add_project(const std::string& path);
  /// False if there is none. Throws Error while it has environments.
  bool remove_project(const std::string& path);
  std::vector<Project> projects();

  /// Adds it, and its project, unless they are known.
  Record add(const checkouts::Checkout& checkout);
  std::optional<Record> find(const std::string& id);
  std::vector<Record> all();
  /// Only for whoever holds the environment's turn. What another odh has recorded of the same
  /// container's lifecycle commands stays.
  void save(Record record);
  /// Saves `made` and `failure`, unless the container has been replaced meanwhile.
  void save_progress(const Record& record);
  void remove(const std::string& id);

  /// Forgets every start that waits for this request, and returns them as they were.
  std::vector<Record> unblock(const std::string& fingerprint);

 private:
  store::Database& database_;
};

}  // namespace odh::environments
