#pragma once

#include "plans/plan.h"

namespace odh::plans {

/// The key of a plan's `merged` that says, for each lifecycle setting, who gave each command.
inline constexpr const char* kOrigins = "commandOrigins";

/// Of all containers together. Each is compared with every other.
inline constexpr std::size_t kMostMounts = 1000;
/// Throws UsageError if there are more.
void require_few_mounts(std::size_t count);

/// A number in `appPort` is published on loopback, and the same digits as text on every interface.
Strings published_ports(const Json& app_port);

/// Where the checkout's root is mounted, unless the config says otherwise.
std::string usual_mount_point(const checkouts::Checkout& checkout);

/// The workspace's folder in the container.
std::string container_folder(const checkouts::Checkout& checkout, const Json& config,
                             devcontainer::Variables variables);

/// Sets `layers`, `merged`, `mounts` and `notices` from the config's layer, the base image and the
/// features.
void settle_layers(Plan& plan);

/// The layers as an image's label would have them.
Json label_of(const Plan& plan);

}  // namespace odh::plans
