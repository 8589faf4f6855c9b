/* odh.sandbox/1: turns a resolved policy into a command line that starts a sandbox.
 *
 * The host starts the plan's argv (the launcher) with /dev/null as stdin and stdout, a pipe as
 * stderr, a channel as descriptor 3, and the plan's files as 4, 5, ... If the launcher cannot set
 * the sandbox up, it prints one line on stderr and exits non-zero. Otherwise it runs the request's
 * argv inside, with descriptor 3 inherited, and may exit as soon as that has started. */
#ifndef ODH_SANDBOX_H
#define ODH_SANDBOX_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ODH_SANDBOX_ID "odh.sandbox/1"

/* What a backend can declare that it enforces. A restriction added to the request later comes with
 * a new name here, and the host refuses a backend that lacks a name which the policy needs. */

/* Only paths under a write rule can be changed. */
#define ODH_ENFORCES_WRITES "writes"
/* Only paths under a read or write rule can be read. */
#define ODH_ENFORCES_READS "reads"
/* There is no network but a private loopback, which is up. */
#define ODH_ENFORCES_NETWORK "network"
/* Linux: the request's argv can be odh's guard. It is pid 1 of new user, mount, pid, ipc and uts
 * namespaces, with the launcher's session, process group and signal mask and no parent-death
 * signal. It holds CAP_SYS_ADMIN and CAP_SYS_PTRACE there if the system permits. It sees a fresh
 * read-only /proc and a private /dev. The kernel offers Landlock and seccomp notification. */
#define ODH_ENFORCES_GUARD "guard"

#define ODH_ACCESS_HIDDEN 0 /* Looks empty or cannot be opened, and cannot be written. */
#define ODH_ACCESS_READ 1
#define ODH_ACCESS_WRITE 2

#define ODH_KIND_FOLDER 0
#define ODH_KIND_FILE 1 /* Anything but a folder or a symbolic link. */
#define ODH_KIND_LINK 2

/* What a command sees at one path, and below it unless a longer path says otherwise.
 * A backend fails on an access or a kind that it does not know. */
typedef struct odh_path_rule {
  uint32_t struct_size;
  uint32_t access; /* ODH_ACCESS_* */
  uint32_t kind;   /* ODH_KIND_* */
  uint32_t reserved;
  odh_str path;   /* Absolute and normal, with no symbolic link on the way. May be "/". */
  odh_str source; /* The host path shown here, if not `path`. For a link, its target. */
} odh_path_rule;

typedef struct odh_sandbox_request {
  uint32_t struct_size;
  uint32_t uid; /* Who the first process is, seen from inside. */
  uint32_t gid;
  /* Not 0: the launcher starts in a private network namespace, to be kept, and in the user
   * namespace that owns it, where the caller may appear under another id. */
  uint32_t network_ready;
  const odh_path_rule* const* paths; /* Parents first. Whatever no rule covers is absent. */
  uint64_t path_count;
  odh_str_list argv; /* The sandbox's first process. argv[0] is an absolute path inside. */
  odh_str terminal;  /* The caller's terminal device, or empty. */
} odh_sandbox_request;

/* Where a plan goes. The host supplies this and its sinks. */
typedef struct odh_launch_plan {
  uint32_t struct_size;
  uint32_t reserved;
  const odh_sink* argv;  /* List. The first item is the launcher's absolute path. */
  const odh_sink* env;   /* List of NAME=VALUE: the launcher's whole environment. */
  const odh_sink* files; /* List: contents that the launcher finds open as descriptors 4, 5, ... */
} odh_launch_plan;

/* The host supplies this and its sinks, with `works` at 0. */
typedef struct odh_probe_result {
  uint32_t struct_size;
  uint32_t works;           /* The verdict: 1 if a sandbox started. Anything else is a no. */
  const odh_sink* detail;   /* Text: the version found, or why it does not work. */
  const odh_sink* fix;      /* Text: what would make it work. */
  const odh_sink* enforces; /* List of ODH_ENFORCES_* names. */
} odh_probe_result;

typedef struct odh_sandbox {
  uint32_t struct_size;
  /* "auto" takes the working backend with the highest priority; it skips any at 0 or below. */
  int32_t priority;
  /* Really starts a sandbox, and gives up within ten seconds. "It does not work here" is a verdict,
   * not a failure. [any thread; blocks] */
  int32_t (*probe)(odh_instance* instance, odh_probe_result* result, const odh_sink* error);
  /* Has no side effects, and runs before every command. On failure the host discards what was
   * written to `plan`. [any thread] */
  int32_t (*plan)(odh_instance* instance, const odh_sandbox_request* request,
                  const odh_launch_plan* plan, const odh_sink* error);
} odh_sandbox;

#ifdef __cplusplus
}
#endif

#endif
