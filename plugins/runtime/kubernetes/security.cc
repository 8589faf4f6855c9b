#include "kubernetes/security.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "common/words.h"
#include "kubernetes/pod/contract.h"

namespace odh::kubernetes {
namespace {

json::object profile(const char* type) {
  return {{"type", type}};
}

json::object without_rights() {
  return {{"allowPrivilegeEscalation", false},
          {"capabilities", json::object{{"drop", to_json(Strings{"ALL"})}}}};
}

void add_option(std::string option, json::object& security) {
  std::ranges::replace(option, ':', '=');
  if (option == "seccomp=unconfined") {
    security["seccompProfile"] = profile("Unconfined");
  } else if (option == "apparmor=unconfined") {
    security["appArmorProfile"] = profile("Unconfined");
  } else if (option == "label=disable") {
    security["seLinuxOptions"] = profile("spc_t");
  } else if (is_among(option, {"no-new-privileges", "no-new-privileges=true"})) {
    security["allowPrivilegeEscalation"] = false;
  } else {
    throw std::runtime_error("securityOpt " + in_quotes(option.substr(0, 60)) +
                             " has no meaning on a cluster. Remove it.");
  }
}

void add_user(const Workload& workload, json::object& security) {
  if (is_wrapped(workload)) {
    security["runAsUser"] = 0;
    return;
  }
  if (workload.user.empty()) return;
  const std::size_t colon = workload.user.find(':');
  const auto id = [&](const std::string& word) {
    const auto number = word == "root" ? 0 : id_in(word);
    require(
        number.has_value(),
        "a cluster can run the image's own entrypoint only as a user with a number, and not as " +
            in_quotes(workload.user) + ". Give containerUser as UID:GID.");
    return number.value_or(0);
  };
  security["runAsUser"] = id(workload.user.substr(0, colon));
  if (colon != std::string::npos) security["runAsGroup"] = id(workload.user.substr(colon + 1));
}

}  // namespace

bool is_wrapped(const Workload& workload) {
  return !workload.entrypoint.empty();
}

bool asks_image_for_user(const Workload& workload, const Settings& settings) {
  return is_wrapped(workload) && workload.user.empty() && !settings.run_as;
}

std::string user_variable(const Workload& workload, const Settings& settings) {
  require(workload.user != kSoleUser, in_quotes(workload.user) + " is not a user");
  return settings.run_as ? kSoleUser : workload.user;
}

json::object pod_security(const Settings& settings) {
  // An engine has this by default, and Kubernetes does not.
  json::object security{{"seccompProfile", profile("RuntimeDefault")}};
  if (!settings.run_as) return security;
  for (const char* key : {"runAsUser", "runAsGroup", "fsGroup"}) security[key] = *settings.run_as;
  security["runAsNonRoot"] = true;
  security["fsGroupChangePolicy"] = "OnRootMismatch";
  return security;
}

json::object prepare_security(const Settings& settings) {
  if (settings.run_as) return without_rights();
  return {{"runAsUser", 0}, {"allowPrivilegeEscalation", false}};
}

json::object main_security(const Workload& workload, const Settings& settings) {
  json::object security;
  if (settings.run_as) {
    require(!workload.privileged && workload.capabilities.empty(),
            std::string(workload.privileged ? "privileged" : "capAdd") +
                " has no effect without root, and plugin.kubernetes.run_as is set. Remove one.");
    security = without_rights();
  } else {
    add_user(workload, security);
  }
  if (workload.privileged) security["privileged"] = true;
  json::array added;
  for (const std::string& written : workload.capabilities) {
    const std::string name = boost::to_upper_copy(written);
    added.emplace_back(name.substr(name.starts_with("CAP_") ? 4 : 0));
  }
  if (!added.empty()) security["capabilities"] = json::object{{"add", added}};
  for (const std::string& option : workload.security_options) add_option(option, security);
  return security;
}

}  // namespace odh::kubernetes
