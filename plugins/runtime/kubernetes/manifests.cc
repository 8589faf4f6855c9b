#include "kubernetes/manifests.h"

#include "common/words.h"
#include "kubernetes/base64.h"
#include "kubernetes/pod/contract.h"
#include "kubernetes/scheduling.h"
#include "kubernetes/security.h"

namespace odh::kubernetes {
namespace {

using Object = json::object;

constexpr int kGraceSeconds = 10;

json::array literals(const Strings& words) {
  json::array escaped;
  for (const std::string& word : words) escaped.emplace_back(literal(word));
  return escaped;
}

/// A variable's name may have characters that a Secret's key may not.
std::string key_of(const std::string& variable) {
  return short_hash(variable);
}

Object mount(const char* volume, const char* path, bool read_only) {
  return {{"name", volume}, {"mountPath", path}, {"readOnly", read_only}};
}

}  // namespace

Manifests::Manifests(const Order& order, const Settings& settings, const std::string& owner)
    : order_(order),
      settings_(settings),
      owner_(owner),
      object_(object_name(owner, order.workload.name)) {}

std::uint64_t Manifests::storage_bytes() const {
  return std::max(settings_.storage_bytes, required_bytes(order_, "storage"));
}

Object Manifests::metadata() const {
  return {{"name", object_},
          {"labels", Object{{"app.kubernetes.io/managed-by", "odh"},
                            {kOwnerLabel, owner_},
                            {kObjectLabel, object_}}}};
}

Object Manifests::claim() const {
  Object spec{{"accessModes", to_json(Strings{"ReadWriteOnce"})},
              {"resources", Object{{"requests", Object{{"storage", quantity(storage_bytes())}}}}}};
  if (!settings_.storage_class.empty()) spec["storageClassName"] = settings_.storage_class;
  return {{"metadata", metadata()}, {"spec", spec}};
}

Object Manifests::secret() const {
  Object data;
  for (const auto& [name, value] : order_.workload.env) data[key_of(name)] = to_base64(value);
  return {{"metadata", metadata()}, {"immutable", true}, {"data", data}};
}

Object Manifests::config_map(std::string_view program) const {
  return {{"metadata", metadata()},
          {"immutable", true},
          {"binaryData", Object{{"odh-pod", to_base64(program)}}}};
}

Object Manifests::container(const char* name, const Strings& command, json::array mounts) const {
  mounts.push_back(mount("program", kProgramFolder, true));
  // A pod needs the most that one of its containers does, and a quota wants a request from each.
  return {{"name", name},
          {"image", order_.workload.image},
          {"imagePullPolicy", "IfNotPresent"},
          {"command", literals(command)},
          {"volumeMounts", mounts},
          {"resources", resources_of(order_)},
          {"terminationMessagePolicy", "FallbackToLogsOnError"}};
}

Object Manifests::main_container(json::array mounts) const {
  const Workload& workload = order_.workload;
  Strings command = workload.entrypoint;
  if (is_wrapped(workload)) command.insert(command.begin(), {kProgram, "as", ""});
  Object main = container(kMainContainer, command, std::move(mounts));
  json::array env;
  for (const auto& [name, value] : workload.env) {
    if (name == kUserVariable) continue;
    const Object source{{"secretKeyRef", Object{{"name", object_}, {"key", key_of(name)}}}};
    env.push_back(Object{{"name", name}, {"valueFrom", source}});
  }
  env.push_back(
      Object{{"name", kUserVariable}, {"value", literal(user_variable(workload, settings_))}});
  main["env"] = env;
  main["args"] = literals(workload.command);
  main["securityContext"] = main_security(workload, settings_);
  return main;
}

Object Manifests::pod() const {
  auto [volumes, mounts, preparation] = storage_for(order_.workload.mounts, order_.copies);
  volumes.push_back(
      Object{{"name", "program"}, {"configMap", Object{{"name", object_}, {"defaultMode", 0555}}}});
  json::array first;
  if (asks_image_for_user(order_.workload, settings_)) {
    volumes.push_back(Object{{"name", "notes"}, {"emptyDir", Object{}}});
    mounts.push_back(mount("notes", kNotesFolder, true));
    first.push_back(container("whoami", {kProgram, "whoami"},
                              json::array(1, mount("notes", kNotesFolder, false))));
  }
  volumes.push_back(
      Object{{"name", kClaimVolume}, {"persistentVolumeClaim", Object{{"claimName", object_}}}});
  if (!preparation.empty()) {
    preparation.insert(preparation.begin(), {kProgram, "prepare"});
    Object prepare = container(kPrepareContainer, preparation,
                               json::array(1, mount(kClaimVolume, kClaimFolder, false)));
    prepare["securityContext"] = prepare_security(settings_);
    first.push_back(std::move(prepare));
  }
  Object pod{{"automountServiceAccountToken", false},
             {"enableServiceLinks", false},
             // The pod's own first process then reaps orphans.
             {"shareProcessNamespace", order_.workload.init},
             {"terminationGracePeriodSeconds", kGraceSeconds},
             {"securityContext", pod_security(settings_)},
             {"initContainers", first},
             {"containers", json::array(1, main_container(mounts))},
             {"volumes", volumes}};
  add_placement(settings_, pod);
  return pod;
}

Object Manifests::stateful_set() const {
  const Workload& workload = order_.workload;
  const Object record{
      {"name", workload.name}, {"user", workload.user}, {"labels", to_json(workload.labels)}};
  Object about = metadata();
  about["annotations"] = Object{{kRecordAnnotation, json::serialize(record)},
                                {"kubectl.kubernetes.io/default-container", kMainContainer}};
  Object of_pod = about;
  of_pod.erase("name");
  return {{"metadata", about},
          {"spec", Object{{"replicas", 1},
                          // In order, a pod that is not ready would hold up its own stop.
                          {"podManagementPolicy", "Parallel"},
                          {"selector", Object{{"matchLabels", Object{{kObjectLabel, object_}}}}},
                          {"template", Object{{"metadata", of_pod}, {"spec", pod()}}}}}};
}

}  // namespace odh::kubernetes
