/* odh.sandbox/1: turns a resolved policy into a command line that starts a sandbox.
 *
 * The plan's argv is the launcher. What a backend declares decides how the host starts it.
 *
 * With ODH_ENFORCES_GUARD, the launcher has /dev/null as stdin and stdout, a pipe as
 * stderr, a channel as descriptor 3, and the plan's files as 4, 5, ... If the launcher cannot set
 * the sandbox up, it prints one line on stderr and exits non-zero. Otherwise it runs the request's
 * argv inside, with descriptor 3 inherited, and may exit as soon as that has started.
 *
 * Without it, the backend is a wrapper. The launcher starts in `private_folder`, in a session of
 * its own, with a socket as stdin and /dev/null as stdout. It runs the request's argv inside, with
 * that very stdin, and waits for it. That program is odh's shim, which receives the command, its
 * folder, environment and streams, and reports how it ended. So the launcher's status is ignored,
 * and its stderr is shown only if the shim never starts. The host ends what the launcher leaves.
 * On Windows stdin is empty and need not be passed on: the shim must be able to read
 * `private_folder` and open named pipes. Paths there are written "C:/a/b".
 *
 * With ODH_ENFORCES_PROFILE there is no shim inside: the request's argv is the command itself, and
 * the launcher has the caller's folder and streams and must exit with the command's status. */
#ifndef ODH_SANDBOX_H
#define ODH_SANDBOX_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ODH_SANDBOX_ID "odh.sandbox/1"

/* What a backend can declare that it enforces. A restriction added to the request later comes with
 * a new name here, and the host refuses a backend that lacks a name which the policy needs, unless
 * sandbox.accept_unenforced lists it. */

/* Only paths under a write rule can be changed. */
#define ODH_ENFORCES_WRITES "writes"
/* Only paths under a read or write rule can be read. */
#define ODH_ENFORCES_READS "reads"
/* There is no network but a private loopback, which is up. A wrapper also lets the command reach
 * the proxy, or else applies `domains` and `denied_domains` itself. */
#define ODH_ENFORCES_NETWORK "network"
/* Linux: the request's argv can be odh's guard. It is pid 1 of new user, mount, pid, ipc and uts
 * namespaces, with the launcher's session, process group and signal mask and no parent-death
 * signal. It holds CAP_SYS_ADMIN and CAP_SYS_PTRACE there if the system permits. It sees a fresh
 * read-only /proc and a private /dev. The kernel offers Landlock and seccomp notification.
 * The guard enforces every name below. */
#define ODH_ENFORCES_GUARD "guard"
/* The user's own profile stands in for odh's default rules on writes, reads, network and sockets.
 */
#define ODH_ENFORCES_PROFILE "profile"
/* The host's Unix sockets are out of reach, but for any that lie under a read or write rule. */
#define ODH_ENFORCES_UNIX_SOCKETS "unix_sockets"
/* Rules below `workspace` hold, which "writes" and "reads" do not promise. This one covers the
 * hidden files of environment settings, and the next one every rule that is not a default there. */
#define ODH_ENFORCES_WORKSPACE_SECRETS "workspace_secrets"
#define ODH_ENFORCES_WORKSPACE_DENIALS "workspace_denials"
/* A hidden program cannot be run. */
#define ODH_ENFORCES_DENY_BINARIES "deny_binaries"
/* All traffic passes through the proxy, which can therefore tell ports apart, and ask a person. */
#define ODH_ENFORCES_DOMAIN_PORTS "domain_ports"
#define ODH_ENFORCES_UNLISTED_DOMAINS "unlisted_domains"

/* The request does not describe these, so only the guard can enforce them. */
#define ODH_ENFORCES_WORKSPACE_PROTECTION "workspace_protection" /* What the host runs later. */
#define ODH_ENFORCES_ABSENT_PATHS "absent_paths" /* A denied path cannot be created. */
#define ODH_ENFORCES_DENY_WORKSPACE_PATTERNS "deny_workspace_patterns"
#define ODH_ENFORCES_HOST_PORTS "host_ports"
#define ODH_ENFORCES_EXPOSE_PORTS "expose_ports"
#define ODH_ENFORCES_ALLOW_UNIX_SOCKETS "allow_unix_sockets"
#define ODH_ENFORCES_LIMITS "limits" /* Memory and processes. The host keeps the time. */
#define ODH_ENFORCES_SCOPE "scope"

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

  /* The rest is for wrappers. Their `paths` all exist, include what is hidden or read-only in the
   * workspace, and have no `source` but a link's. /proc and /dev are left to the backend. */
  odh_str workspace;
  /* This run's own. The host makes it and removes it; the sandbox may read it and not write it. */
  odh_str private_folder;
  odh_str shell;   /* An absolute path. */
  odh_str command; /* `argv` as a string for that shell; for `odh run -c`, the very string. */
  /* NAME=VALUE: the caller's whitelisted variables. PATH has nothing in the workspace. */
  odh_str_list env;
  /* What the proxy allows and refuses: "a.com", "*.a.com", "*" or an address, each with an
   * optional ":port". No `domains` means no network. */
  odh_str_list domains;
  odh_str_list denied_domains;
  uint32_t proxy_port; /* On the host's 127.0.0.1. It speaks HTTP and SOCKS5. */
  uint32_t caller_pid; /* A process that lasts as long as this run, and belongs to no other. */
} odh_sandbox_request;

/* Where a plan goes. The host supplies this and its sinks. */
typedef struct odh_launch_plan {
  uint32_t struct_size;
  uint32_t reserved;
  const odh_sink* argv;  /* List. The first item is the launcher's absolute path. */
  const odh_sink* env;   /* List of NAME=VALUE: the launcher's whole environment. */
  const odh_sink* files; /* List: contents that the launcher finds open as descriptors 4, 5, ... */

  /* For wrappers, which cannot use `files`. */
  /* List: a plain name, its content, the next name, ... Each becomes a file in `private_folder`. */
  const odh_sink* private_files;
  /* Text: the port on 127.0.0.1 that leads to the proxy from inside, if not `proxy_port`. */
  const odh_sink* inner_proxy_port;
  /* List: variables that the backend sets for the shim, and that the command should get too. */
  const odh_sink* kept_variables;
  /* Text: "FIRST-LAST", if the sandbox reaches only these ports. When `proxy_port` is not among
   * them, the host discards the plan, moves its proxy and asks again. */
  const odh_sink* proxy_ports;
  /* List: the argv of a program to run before the launcher, with `env`. Unless it exits with 0
   * within ten minutes, the run is refused with its stderr. */
  const odh_sink* setup;
  const odh_sink* setup_input; /* Text: that program's stdin. */
  /* List: argvs, each followed by an empty item. They run with `env` once the sandbox has gone, or
   * `setup` has failed, in order and until one fails. A host that is killed does not run them. */
  const odh_sink* teardown;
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
