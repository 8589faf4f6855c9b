#pragma once

// What the plugin and odh-pod agree on.
namespace odh::kubernetes {

inline constexpr const char* kProgramFolder = "/.odh-pod";
inline constexpr const char* kProgram = "/.odh-pod/odh-pod";
/// The whole claim. Only the init container has it.
inline constexpr const char* kClaimFolder = "/.odh-claim";
/// Where an init container notes the image's user, for a workload that names none.
inline constexpr const char* kNotesFolder = "/.odh-image";
inline constexpr const char* kUserNote = "/.odh-image/user";

/// The container's user. With kSoleUser, the one that it started as serves for every other.
inline constexpr const char* kUserVariable = "ODH_POD_USER";
inline constexpr const char* kSoleUser = "*";

/// What `receive` prints if it needs the files.
inline constexpr const char* kWanted = "wanted\n";

}  // namespace odh::kubernetes
