#pragma once

// What the native plugin hands its launcher, in a file at descriptor 4. Every field ends with a
// zero byte, and numbers are decimal:
//
//   kPlanMagic, uid, gid, kLaunch flags
//   then for each MountStep: op, value, path, source, store
//
// The launcher's arguments are the sandbox's first process.
namespace odh::sandbox {

constexpr int kPlanFd = 4;

/// Changes with the format: a running server may be older than the launcher on disk.
constexpr unsigned kPlanMagic = 20001;

constexpr unsigned kLaunchKeepNetwork = 1;
/// Wait for the first process and exit with its status. Otherwise it becomes a child of the
/// launcher's parent, and the launcher exits as soon as it has started.
constexpr unsigned kLaunchWait = 2;

}  // namespace odh::sandbox
