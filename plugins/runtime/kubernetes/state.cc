#include "common/words.h"
#include "kubernetes/mirror.h"
#include "kubernetes/operations.h"
#include "kubernetes/reasons.h"

// A pod that stays tells all about its workload. Only one without it needs its StatefulSet read.
namespace odh::kubernetes {
namespace {

/// Null unless it is the record of the workload that has this object.
json::value read_record(const Cluster& cluster, const std::string& text,
                        const std::string& object) {
  json::error_code code;
  json::value record = json::parse(text, code);
  if (!record.is_object() || !member(record, "name").is_string()) return {};
  const std::string name = text_of(record, "name");
  return is_name(name, "-_") && cluster.object(name) == object ? record : json::value();
}

void answer(const Cluster& cluster, json::value record, const json::object& state) {
  if (record.is_null()) return;
  record.as_object().insert(state.begin(), state.end());
  cluster.call.answer(json::serialize(record) + "\n");
}

void answer_with_pod(const Cluster& cluster, const Pod& pod) {
  const bool runs = pod.stage == Pod::Stage::running;
  answer(cluster, read_record(cluster, pod.record, pod.object),
         {{"id", pod.set},
          {"state", runs ? "running" : "starting"},
          {"detail", runs ? "" : explain(cluster, pod)},
          {"started", pod.started}});
}

bool stays(const Pod* pod) {
  return pod != nullptr && pod->stage != Pod::Stage::leaving && !pod->set.empty();
}

void answer_with_set(const Cluster& cluster, const Sets::value_type& named, const Pod* pod) {
  const auto& [object, set] = named;
  if (stays(pod) && pod->set == set.uid) return answer_with_pod(cluster, *pod);
  std::string detail;
  if (set.wants_pod) detail = pod != nullptr ? pod->detail : why_no_pod(cluster, set.uid);
  if (set.wants_pod && detail.empty()) detail = "it has no pod yet";
  answer(cluster, read_record(cluster, set.record, object),
         {{"id", set.uid}, {"state", set.wants_pod ? "starting" : "stopped"}, {"detail", detail}});
}

/// Those of one workload or of all, from the watch if there is one.
class Survey {
 public:
  Survey(const Cluster& cluster, std::string object)
      : cluster_(cluster), object_(std::move(object)), mirror_(cluster.mirror()) {
    if (mirror_) pods_ = mirror_->pods();
    if (pods_) return;
    mirror_.reset();
    pods_ = std::make_shared<Pods>(PodWatch(cluster, object_).pods());
  }

  const Pod* pod(const std::string& object) const { return find_pod(*pods_, object); }
  std::shared_ptr<const Sets> sets() const {
    if (!mirror_) return std::make_shared<Sets>(fetch(object_));
    return mirror_->sets(Change::mark(cluster_.call), [&] { return fetch(""); });
  }

 private:
  Sets fetch(const std::string& object) const {
    const std::string path = cluster_.path("statefulsets") + "?" + cluster_.own_objects(object);
    const json::value found = cluster_.send({"GET", path}, "list environments").value();
    Sets sets;
    for (const json::value& it : items_of(member(found, "items"))) {
      const json::value& about = member(it, "metadata");
      sets[text_of(about, "name")] = {uid_of(it),
                                      text_of(member(about, "annotations"), kRecordAnnotation),
                                      member(member(it, "spec"), "replicas") != 0};
    }
    return sets;
  }

  const Cluster& cluster_;
  const std::string object_;
  std::shared_ptr<Mirror> mirror_;
  std::shared_ptr<const Pods> pods_;
};

[[noreturn]] void lead(const Cluster& cluster, Mirror& mirror) {
  const std::shared_ptr<void> ending(nullptr, [&](void*) { mirror.close(); });
  PodWatch watch(cluster);
  for (std::string lines = "\n";;) {
    mirror.update(watch, lines);
    cluster.call.answer(std::exchange(lines, {}));
    for (const Pod& pod : watch.wait(-1)) {
      const json::value record = read_record(cluster, pod.record, pod.object);
      if (!record.is_null()) lines += text_of(record, "name") + "\n";
    }
  }
}

void follow(const Cluster& cluster, const Fd& lines) {
  std::string pending;
  for (std::string part; !(part = read_some(lines.get(), cluster.cancel_fd())).empty();) {
    pending += part;
    const std::size_t whole = pending.rfind('\n') + 1;
    cluster.call.answer(pending.substr(0, whole));
    pending.erase(0, whole);
  }
}

}  // namespace

json::value present_set(const Cluster& cluster, const std::string& workload) {
  json::value set = cluster.get(cluster.path("statefulsets", cluster.object(workload)),
                                "inspect the environment");
  require(!set.is_null(), "the cluster has nothing of " + workload + " in " +
                              cluster.place().text() + ". `odh up` makes it.");
  return set;
}

void inspect(const Cluster& cluster) {
  const std::string object =
      cluster.object(text_of(read_request(cluster.call.request(), {"name"}), "name"));
  const Survey survey(cluster, object);
  if (stays(survey.pod(object))) return answer_with_pod(cluster, *survey.pod(object));
  const auto sets = survey.sets();
  if (const auto set = sets->find(object); set != sets->end())
    answer_with_set(cluster, *set, survey.pod(object));
}

void list(const Cluster& cluster) {
  read_request(cluster.call.request(), {});
  const Survey survey(cluster, "");
  const auto sets = survey.sets();
  for (const auto& set : *sets) answer_with_set(cluster, set, survey.pod(set.first));
}

void watch(const Cluster& cluster) {
  read_request(cluster.call.request(), {});
  // The first caller watches for all. When it leaves, another takes over.
  for (;;) {
    const auto offered = std::make_shared<Mirror>();
    const std::shared_ptr<Mirror> shared = cluster.share(offered);
    if (shared == offered) lead(cluster, *offered);
    follow(cluster, shared->follow());
  }
}

}  // namespace odh::kubernetes
