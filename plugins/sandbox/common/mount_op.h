#pragma once

// Shared with the native launcher, which has no standard library.
namespace odh::sandbox {

enum class MountOp : unsigned char {
  // Entries of the skeleton. They are only ever made in odh's own tmpfs.
  folder,
  file,  ///< Empty.
  link,
  // Mounts. Their mount point exists by then, or the step fails.
  bind,  ///< Recursive, and never honours set-id bits.
  empty_folder,
  empty_file,
  scratch,  ///< An empty folder that stays writable.
  proc,
  devpts,
};

constexpr unsigned kBindWritable = 1;
constexpr unsigned kBindDevices = 2;

}  // namespace odh::sandbox
