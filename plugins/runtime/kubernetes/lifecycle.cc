#include "common/words.h"
#include "kubernetes/copies.h"
#include "kubernetes/manifests.h"
#include "kubernetes/mirror.h"
#include "kubernetes/operations.h"
#include "kubernetes/origin.h"
#include "kubernetes/reasons.h"
#include "kubernetes/waiting.h"

namespace odh::kubernetes {
namespace {

constexpr unsigned kNotFound = 404, kConflict = 409;

/// With what belongs to it. What has gone already needs nothing done.
void erase(const Cluster& cluster, const std::string& kind, const std::string& object) {
  cluster.send({"DELETE", cluster.path(kind, object) + "?propagationPolicy=Background"},
               "delete from " + kind, kNotFound);
}

/// In place of what an interrupted call left.
void put(const Cluster& cluster, const std::string& kind, const std::string& object,
         const json::object& manifest) {
  const HttpExchange::Request request{"POST", cluster.path(kind), manifest};
  if (cluster.send(request, "add to " + kind, kConflict).status() != kConflict) return;
  erase(cluster, kind, object);
  cluster.send(request, "add to " + kind);
}

void provide_claim(const Cluster& cluster, const Manifests& manifests,
                   const std::string& workload) {
  const json::value claim = find_claim(cluster, manifests.object());
  note_origin(cluster, workload, !claim.is_null());
  if (!claim.is_null() && !is_being_deleted(claim)) {
    const std::string size =
        text_of(member(member(member(claim, "spec"), "resources"), "requests"), "storage");
    if (bytes_in(size, "the claim's size") < manifests.storage_bytes())
      cluster.call.say("The volume keeps its size of " + size + " until `odh rm`.\n");
    return;
  }
  if (!claim.is_null()) await_no_claim(cluster, manifests.object());
  cluster.send({"POST", cluster.path("persistentvolumeclaims"), manifests.claim()},
               "claim a volume");
  await_bound(cluster, manifests.object());
}

std::string pod_program(const Cluster& cluster) {
  const std::string path = cluster.host.libexec_dir() + "/odh-pod";
  std::string program = read_text(path);
  require(!program.empty(), "cannot read " + path + ". Reinstall odh.");
  return program;
}

/// Null if there is no such workload.
json::value scale(const Cluster& cluster, const std::string& object, int replicas) {
  HttpExchange changed =
      cluster.send({"PATCH", cluster.path("statefulsets", object),
                    json::object{{"spec", json::object{{"replicas", replicas}}}},
                    "application/merge-patch+json"},
                   replicas == 0 ? "stop the environment" : "start the environment", kNotFound);
  return changed.status() == kNotFound ? json::value() : changed.value();
}

std::string requested_name(const Cluster& cluster) {
  return text_of(read_request(cluster.call.request(), {"name"}), "name");
}

}  // namespace

void create(const Cluster& cluster) {
  const Change change(cluster.call);
  Order order = read_order(json::parse(cluster.call.request()));
  for (const Mount& mount : order.workload.mounts) {
    if (mount.type == "copy") order.copies.push_back(read_copy(mount.source, mount.target));
    if (mount.type == "volume" && !mount.is_own && !mount.source.empty())
      cluster.call.say("On a cluster, the volume " + mount.source +
                       " is this environment's own.\n");
  }
  const Manifests manifests(order, cluster.settings, cluster.owner());
  // It comes first, so that a refused setting leaves nothing.
  const json::object set = manifests.stateful_set();
  provide_claim(cluster, manifests, order.workload.name);
  put(cluster, "configmaps", manifests.object(), manifests.config_map(pod_program(cluster)));
  if (!order.workload.env.empty()) put(cluster, "secrets", manifests.object(), manifests.secret());
  PodWatch watch(cluster, manifests.object());
  const json::value made =
      cluster.send({"POST", cluster.path("statefulsets"), set}, "create the environment").value();
  await_running(cluster, watch, made, &order.copies);
}

void start(const Cluster& cluster) {
  const Change change(cluster.call);
  const std::string name = requested_name(cluster), object = cluster.object(name);
  const bool was_stopped = member(member(present_set(cluster, name), "spec"), "replicas") == 0;
  PodWatch watch(cluster, object);
  const json::value set = scale(cluster, object, 1);
  require(!set.is_null(), name + " was removed meanwhile");
  try {
    await_running(cluster, watch, set, nullptr);
  } catch (const std::runtime_error&) {
    // Or it would start later, when nobody expects it.
    if (was_stopped) scale(cluster, object, 0);
    throw;
  }
}

void stop(const Cluster& cluster) {
  const Change change(cluster.call);
  const std::string object = cluster.object(requested_name(cluster));
  PodWatch watch(cluster, object);
  if (!scale(cluster, object, 0).is_null()) await_no_pod(cluster, watch, object);
}

void remove(const Cluster& cluster) {
  const Change change(cluster.call);
  const json::value request = read_request(cluster.call.request(), {"name", "with_data"});
  const std::string object = cluster.object(text_of(request, "name"));
  PodWatch watch(cluster, object);
  // All is asked for before the wait, so the cluster finishes even if odh does not.
  for (const char* kind : {"statefulsets", "secrets", "configmaps"}) erase(cluster, kind, object);
  if (is_set(request, "with_data")) {
    erase(cluster, "persistentvolumeclaims", object);
    forget_origin(cluster, text_of(request, "name"));
  }
  await_no_pod(cluster, watch, object);
  if (is_set(request, "with_data")) await_no_claim(cluster, object);
}

}  // namespace odh::kubernetes
