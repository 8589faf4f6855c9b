#include "bubblewrap/command_line.h"

#include <initializer_list>

#include "common/mount_plan.h"

namespace odh::sandbox {
namespace {

constexpr std::size_t kFirstFile = 4;

std::string octal(unsigned mode) {
  std::string digits;
  for (int shift = 9; shift >= 0; shift -= 3)
    digits += static_cast<char>('0' + (mode >> shift & 7));
  return digits;
}

class Builder {
 public:
  void add(std::initializer_list<std::string> words) { plan_.argv.insert(plan_.argv.end(), words); }

  void add(const MountStep& step) {
    if (step.standard_device) return add_standard_device(step);
    // bwrap makes a missing mount point, even on the host, but stops at a missing source.
    if (!step.over_writable.empty() && step.over_writable != step.source &&
        step.op != MountOp::proc) {
      add({"--ro-bind", step.over_writable, step.path});
    }
    const std::string mode = octal(step.value);
    switch (step.op) {
      case MountOp::folder:
        return add({"--perms", mode, "--dir", step.path});
      case MountOp::file:
        // Any other is a mount point, which bwrap makes without taking a descriptor.
        if (step.value == 0) add({"--perms", mode, "--file", empty_file(), step.path});
        return;
      case MountOp::link:
        return add({"--symlink", step.source, step.path});
      case MountOp::bind:
        return add({bind_option(step.value), step.source, step.path});
      case MountOp::empty_folder:
        read_only_.push_back(step.path);
        if (step.path == "/") return add({"--chmod", mode, "/"});  // bwrap's root is a tmpfs.
        [[fallthrough]];
      case MountOp::scratch:
        return add({"--perms", mode, "--tmpfs", step.path});
      case MountOp::empty_file:
        return add({"--perms", mode, "--ro-bind-data", empty_file(), step.path});
      case MountOp::proc:
        read_only_.push_back(step.path);
        return add({"--proc", step.path});
      case MountOp::devpts:
        return;  // Always a standard device.
    }
  }

  sdk::LaunchPlan finish(const sdk::Strings& command) {
    for (const std::string& path : read_only_) add({"--remount-ro", path});
    add({"--"});
    plan_.argv.insert(plan_.argv.end(), command.begin(), command.end());
    return std::move(plan_);
  }

 private:
  /// bwrap has no mount that is both read-only and allows devices. The guard's Landlock rules
  /// keep those from being written.
  static const char* bind_option(unsigned flags) {
    if ((flags & kBindDevices) != 0) return "--dev-bind";
    return (flags & kBindWritable) != 0 ? "--bind" : "--ro-bind";
  }

  /// One option makes them all.
  void add_standard_device(const MountStep& step) {
    if (step.path != "/dev") return;
    add({"--dev", step.path});
    read_only_.push_back(step.path);
  }

  /// bwrap closes each descriptor after use, so they cannot be shared.
  std::string empty_file() {
    plan_.files.emplace_back();
    return std::to_string(kFirstFile + plan_.files.size() - 1);
  }

  sdk::LaunchPlan plan_;
  sdk::Strings read_only_;
};

}  // namespace

sdk::LaunchPlan bwrap_plan(const Bwrap& bwrap, const sdk::SandboxRequest& request) {
  Builder builder;
  builder.add({bwrap.path, "--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts"});
  if (!request.network_ready) builder.add({"--unshare-net"});
  builder.add({"--uid", std::to_string(request.uid), "--gid", std::to_string(request.gid)});
  builder.add({"--as-pid-1", "--chdir", "/", "--cap-drop", "ALL"});
  if (!bwrap.setuid) builder.add({"--cap-add", "CAP_SYS_ADMIN", "--cap-add", "CAP_SYS_PTRACE"});
  for (const MountStep& step : plan_mounts(request.paths, request.terminal)) builder.add(step);
  return builder.finish(request.argv);
}

}  // namespace odh::sandbox
