#pragma once

#include "common/members.h"

namespace odh::runtime {

struct Mount {
  std::string type, source, target;
  bool read_only = false;
  Strings options;      ///< The others, each KEY or KEY=VALUE.
  bool is_own = false;  ///< A volume that only this workload has. `source` is its key.
};

/// A request to create, in which no string can pass for another field.
struct Workload {
  std::string name, image, user, remote_user;
  Variables labels, env;
  Strings entrypoint, command;
  std::vector<Mount> mounts;
  Strings ports, capabilities, security_options, engine_arguments;
  std::string folder;
  bool privileged = false, init = false;
  enum class Gpu : std::uint8_t { no, optional, wanted } gpu = Gpu::no;
  std::string user_namespace;  ///< An engine's choice.
};

/// `also_known` are the members that the caller reads itself.
Workload read_workload(const json::value& request, Strings also_known = {},
                       bool takes_copies = false);

/// An engine would make a missing one, as root.
void require_bind_source(const std::string& path);

/// Podman's side of the Docker API joins a mount's fields with commas, and quotes nothing.
bool is_plain_field(std::string_view field);
void require_plain_field(const std::string& field);

inline constexpr std::string_view kNoGpu =
    "hostRequirements asks for a GPU, and the engine has no nvidia runtime. Starting without.\n";

}  // namespace odh::runtime
