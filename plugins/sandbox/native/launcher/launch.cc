// odh-native: starts its arguments as pid 1 of the sandbox that plan_format.h describes.
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/prctl.h>
#include <linux/sched.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "native/launcher/file_tree.h"
#include "native/launcher/line.h"

namespace odh::sandbox {
namespace {

struct Launch {
  char** argv;
  PlanReader plan;
  unsigned long uid = plan.number(), gid = plan.number(), flags = plan.number();
  unsigned long outer_uid = sys(SYS_geteuid), outer_gid = sys(SYS_getegid);
};

void write_file(const char* path, Line& line) {
  const long fd = must(sys(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CLOEXEC), "open", path);
  must(line.write_to(fd), "write", path);
}

void map_ids(const Launch& launch) {
  Line deny, uids, gids;
  write_file("/proc/self/setgroups", deny << "deny");
  write_file("/proc/self/uid_map", uids << launch.uid << " " << launch.outer_uid << " 1");
  write_file("/proc/self/gid_map", gids << launch.gid << " " << launch.outer_gid << " 1");
}

void raise_loopback() {
  static ifreq request{.ifr_ifrn = {"lo"}, .ifr_ifru = {.ifru_flags = IFF_UP}};
  const char* what = "bring the loopback interface up";
  const long fd = must(sys(SYS_socket, AF_INET, SOCK_DGRAM | SOCK_CLOEXEC), what);
  must(sys(SYS_ioctl, fd, SIOCSIFFLAGS, &request), what);
}

/// Leaves exactly the guard's two capabilities after exec. Ambient ones survive it for an ordinary
/// user, and no-new-privileges keeps root from regaining the rest.
void limit_capabilities() {
  constexpr unsigned kKept = 1U << CAP_SYS_ADMIN | 1U << CAP_SYS_PTRACE;
  const char* what = "limit capabilities";
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  static constexpr __user_cap_data_struct kSets[2] = {{kKept, kKept, kKept}, {}};
  must(sys(SYS_capset, &header, kSets), what);
  must(sys(SYS_prctl, PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_SYS_ADMIN), what);
  must(sys(SYS_prctl, PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_SYS_PTRACE), what);
  must(sys(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1), what);
}

/// Every descriptor opened on the way is close-on-exec.
int become_first_process(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  map_ids(launch);
  if ((launch.flags & kLaunchKeepNetwork) == 0) raise_loopback();
  enter_file_tree(launch.plan);
  limit_capabilities();
  const char* no_variables[] = {nullptr};
  fail(-sys(SYS_execve, launch.argv[0], launch.argv, no_variables), "run", launch.argv[0]);
}

}  // namespace

int launch(char** argv) {
  Launch launch{argv + 1};
  if (argv[0] == nullptr || argv[1] == nullptr) PlanReader::reject();
  const bool wait = (launch.flags & kLaunchWait) != 0;
  unsigned long flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS;
  if ((launch.flags & kLaunchKeepNetwork) == 0) flags |= CLONE_NEWNET;
  if (!wait) flags |= CLONE_PARENT;
  const long child =
      must(clone_and_suspend(flags | SIGCHLD, become_first_process, &launch), "make namespaces");
  if (!wait) return has_failed() ? 1 : 0;

  int status = 0;
  must(sys(SYS_wait4, child, &status), "wait for", argv[1]);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace odh::sandbox
