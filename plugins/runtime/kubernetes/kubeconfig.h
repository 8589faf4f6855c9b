#pragma once

#include "common/client.h"
#include "kubernetes/settings.h"

// The caller's kubectl and kubeconfig. Each function throws Unavailable.
namespace odh::kubernetes {

struct Place {
  std::string context, name_space;

  bool is_complete() const { return !context.empty() && !name_space.empty(); }
  /// NAMESPACE@CONTEXT. A context may have any character.
  std::string text() const { return name_space + "@" + context; }
};

std::string find_kubectl(const sdk::Host& host);

/// The paths of the files that exist, one a line.
std::string kubeconfig_files(const sdk::RuntimeCall& call);
/// Differs once one of them has changed, or a variable that chooses credentials or a route.
std::string kubeconfig_stamp(const sdk::RuntimeCall& call);

/// What the call and the settings say. The kubeconfig has the rest.
Place wanted_place(const sdk::RuntimeCall& call, const Settings& settings);
/// Runs kubectl, which contacts nothing. It fails for a context that does not exist.
Place complete_place(const sdk::Host& host, const sdk::RuntimeCall& call, Place place);

}  // namespace odh::kubernetes
