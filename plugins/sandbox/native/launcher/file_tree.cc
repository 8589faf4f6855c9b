#include "native/launcher/file_tree.h"

#include <fcntl.h>
#include <linux/mount.h>
#include <linux/openat2.h>
#include <sys/stat.h>

#include "common/mount_op.h"

namespace odh::sandbox {
namespace {

constexpr long kDetach = 2;  // MNT_DETACH, whose header clashes with the kernel's.
constexpr unsigned kInert = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV;

struct Step {
  MountOp op;
  unsigned value;
  const char *path, *source, *store;
};

/// Another sandbox may be swapping folders for links, so a path is resolved once and follows none.
long locate(long folder, const char* path) {
  const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  return sys(SYS_openat2, folder, path, &how, sizeof how);
}

long attach(long mount, long target) {
  return sys(SYS_move_mount, mount, "", target, "",
             MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH);
}

/// A detached copy of a tree, with `attributes` set on all of it.
long copy_tree(long folder, const char* name, unsigned attributes, const char* shown_as) {
  const long tree = must(sys(SYS_open_tree, folder, name,
                             OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_EMPTY_PATH),
                         "bind", shown_as);
  const mount_attr change{.attr_set = attributes};
  must(sys(SYS_mount_setattr, tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change),
       "restrict the mount of", shown_as);
  return tree;
}

/// A detached mount of a new file system, with at most one option.
long new_file_system(const char* type, unsigned attributes, const char* option = nullptr,
                     const char* value = nullptr) {
  const char* what = "mount a new";
  const long context = must(sys(SYS_fsopen, type, FSOPEN_CLOEXEC), what, type);
  must(sys(SYS_fsconfig, context, FSCONFIG_SET_STRING, "source", type), what, type);
  if (option != nullptr) {
    must(sys(SYS_fsconfig, context, FSCONFIG_SET_STRING, option, value), what, type);
  }
  must(sys(SYS_fsconfig, context, FSCONFIG_CMD_CREATE), what, type);
  const long mount = must(sys(SYS_fsmount, context, FSMOUNT_CLOEXEC, attributes), what, type);
  sys(SYS_close, context);
  return mount;
}

/// Everything that odh makes lives in one tmpfs, the store, and is shown through binds of its
/// parts. The store's own mount stays writable, and goes away with the old root.
class FileTree {
 public:
  FileTree() : store_(new_file_system("tmpfs", kInert)) {
    // Only an attached mount can be copied. No rule shows the host's /proc, so that spot is free.
    const long spot = must(locate(AT_FDCWD, "/proc"), "find", "/proc");
    must(attach(store_, spot), "mount a tmpfs over", "/proc");
  }

  void apply(const Step& step) {
    switch (step.op) {
      case MountOp::folder:
      case MountOp::file:
      case MountOp::link:
        return make(step);
      case MountOp::bind:
        return place(copy_source(step), step.path);
      case MountOp::empty_folder:
      case MountOp::empty_file:
      case MountOp::scratch: {
        make(step);
        const unsigned attributes = step.op == MountOp::scratch ? kInert : MOUNT_ATTR_RDONLY;
        return place(copy_tree(store_, step.store, attributes, step.path), step.path);
      }
      case MountOp::proc:
        return place(new_file_system("proc", kInert | MOUNT_ATTR_NOEXEC | MOUNT_ATTR_RDONLY),
                     step.path);
      case MountOp::devpts:
        return place(
            new_file_system("devpts", MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC, "ptmxmode", "0666"),
            step.path);
    }
    PlanReader::reject();
  }

  void enter() const {
    must(sys(SYS_fchdir, root_), "enter the new root");
    // This stacks the old root on the new one, which needs no folder to hold it.
    must(sys(SYS_pivot_root, ".", "."), "switch to the new root");
    must(sys(SYS_umount2, ".", kDetach), "detach the old root");
  }

 private:
  void make(const Step& step) const {
    const bool file = step.op == MountOp::file || step.op == MountOp::empty_file;
    must(step.op == MountOp::link ? sys(SYS_symlinkat, step.source, store_, step.store)
         : file                   ? sys(SYS_mknodat, store_, step.store, S_IFREG | step.value)
                                  : sys(SYS_mkdirat, store_, step.store, step.value),
         "make", step.path);
  }

  static long copy_source(const Step& step) {
    const long source = must(locate(AT_FDCWD, step.source), "bind", step.source);
    unsigned attributes = MOUNT_ATTR_NOSUID;
    if ((step.value & kBindWritable) == 0) attributes |= MOUNT_ATTR_RDONLY;
    if ((step.value & kBindDevices) == 0) attributes |= MOUNT_ATTR_NODEV;
    const long tree = copy_tree(source, "", attributes, step.source);
    sys(SYS_close, source);
    return tree;
  }

  /// Takes over `mount`. The first one is the root.
  void place(long mount, const char* path) {
    if (root_ < 0) {
      root_ = mount;
      must(sys(SYS_mkdirat, store_, "root", 0755), "make", path);
      must(attach(root_, must(locate(store_, "root"), "mount", path)), "mount", path);
      return;
    }
    const long target = must(locate(root_, path + 1), "mount over", path);
    must(attach(mount, target), "mount over", path);
    sys(SYS_close, target);
    sys(SYS_close, mount);
  }

  long store_;
  long root_ = -1;
};

}  // namespace

void enter_file_tree(PlanReader& plan) {
  // Otherwise what the host mounts later would appear inside, and be writable.
  must(sys(SYS_mount, 0, "/", 0, MS_REC | MS_PRIVATE), "make the mounts private");
  const long callers_umask = sys(SYS_umask, 0);
  FileTree tree;
  while (!plan.done()) {
    tree.apply({static_cast<MountOp>(plan.number()), plan.number(), plan.text(), plan.text(),
                plan.text()});
  }
  tree.enter();
  sys(SYS_umask, callers_umask);
}

}  // namespace odh::sandbox
