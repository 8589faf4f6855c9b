#pragma once

#include <stop_token>

// What the helper does only in a container that shares no file with the host.
namespace odh::inside {

/// The volume that stands for the checkout's root. The config may have it mounted elsewhere too.
inline constexpr const char* kWorkspace = "/.odh-workspace";
/// Has the host's OpenCode, if the image has none.
inline constexpr const char* kOpenCodeFolder = "/.odh-opencode";

/// As root: gives the workspace to the user of process 1, and the agent's folder to everyone.
void give_volumes();

/// Ends the last helper that called this, and fires once the next does. After a silent loss of the
/// link, nothing else tells a helper to free its ports and end its commands.
std::stop_token succeed_last_helper();

}  // namespace odh::inside
