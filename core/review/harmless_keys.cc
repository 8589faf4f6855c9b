#include "review/harmless_keys.h"

#include <algorithm>

#include "base/text.h"

namespace odh::review {
namespace {

constexpr std::string_view kHarmless =
    "name id image features overrideFeatureInstallOrder containerEnv remoteEnv containerUser "
    "remoteUser updateRemoteUserUID userEnvProbe overrideCommand entrypoint init "
    "workspaceFolder onCreateCommand updateContentCommand postCreateCommand postStartCommand "
    "postAttachCommand waitFor shutdownAction forwardPorts portsAttributes otherPortsAttributes "
    "devPort";

constexpr std::string_view kForEditors = "$schema customizations extensions settings secrets";

constexpr std::string_view kOfServices =
    "image command entrypoint environment working_dir user hostname domainname depends_on "
    "healthcheck expose networks links init tty stdin_open stop_signal stop_grace_period "
    "read_only cap_drop tmpfs shm_size mem_limit cpus platform pull_policy volumes secrets "
    "configs privileged cap_add security_opt use_api_socket provider build build.context "
    "build.dockerfile_inline build.args build.target";

bool is_among(std::string_view keys, std::string_view key) {
  return std::ranges::count(split(keys, ' '), key) > 0;
}

}  // namespace

bool is_harmless(std::string_view key) {
  return is_among(kHarmless, key) || is_for_editors(key);
}

bool is_for_editors(std::string_view key) {
  return is_among(kForEditors, key);
}

bool needs_no_mention(std::string_view key) {
  return is_among(kOfServices, key) || key.starts_with("x-");
}

}  // namespace odh::review
