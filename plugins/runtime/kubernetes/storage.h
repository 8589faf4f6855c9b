#pragma once

#include "common/workload.h"
#include "kubernetes/settings.h"

// A workload's mounts as a pod has them. Its volumes and copies are folders of one claim.
namespace odh::kubernetes {

struct Copy {
  struct File {
    std::string name, stamp;
    unsigned mode = 0;
    std::uint64_t size = 0;
  };
  std::string source;
  std::string folder;  ///< In the claim.
  std::string id{};    ///< Differs with its files.
  std::vector<File> files{};
};

/// A later copy for the same target replaces the earlier one.
std::string copy_folder(const std::string& target);

struct Storage {
  json::array volumes;  ///< Besides the claim.
  json::array mounts;
  Strings preparation;  ///< The arguments of `odh-pod prepare`.
};

/// The pod's name for its claim.
inline constexpr const char* kClaimVolume = "claim";

/// Throws for a mount that has no meaning on a cluster.
Storage storage_for(const std::vector<Mount>& mounts, const std::vector<Copy>& copies);

}  // namespace odh::kubernetes
