/* odh.runtime/1: runs workloads. A workload is a named main container, and whatever serves it.
 *
 * Requests and results are JSON objects. The host leaves out a member that is empty or false, and a
 * plugin may too. A plugin FAILS a request with a member that it does not know or cannot honour, as
 * it may be a restriction. The host has approved each request as it stands, but a repository chose
 * its strings: none may become a flag or another field, the values of variables may show on no
 * command line, and no name from it may enter the environment of a program on the host.
 *
 * A workload's name is two or more lower-case letters, digits, - and _, and starts with a letter or
 * digit. All that a plugin makes must be found by that name alone, from any process.
 *
 * An engine that has `locate` is REMOTE: it runs workloads elsewhere, as a cluster does. It shares
 * no file with the host, and fetches images from a registry by itself. It may replace a workload's
 * container at any time, with the same `id` and volumes and another `started`.
 *
 * Every function is [any thread; may block]. Calls that change one workload do not overlap.
 * SIGPIPE is blocked during a call. */
#ifndef ODH_RUNTIME_H
#define ODH_RUNTIME_H

#include "process.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ODH_RUNTIME_ID "odh.runtime/1"

/* Runs workloads by itself. Only build, resolve_services, describe_engine, push and locate may be
 * null; in a remote one, find_image and pull too. */
#define ODH_RUNTIME_ENGINE 0
/* Runs workloads that have `services`, on an engine that has describe_engine. It needs only probe,
 * resolve_services, create and start; the host asks the engine for all else. */
#define ODH_RUNTIME_COMPANION 1

/* A trait: it makes a workload's `remote_user` the owner of the user's mounted files. */
#define ODH_RUNTIME_MAPS_USER "maps-user"

/* The variable of a call that names the `place` of a remote runtime, as `locate` gave it or a user
 * wrote it. Without it, the plugin's settings and defaults choose. */
#define ODH_RUNTIME_PLACE "ODH_RUNTIME_PLACE"

/* The labels by which an engine with describe_engine finds what a companion made. The first holds
 * the workload's name, on each container, network and volume that is the workload's alone. The
 * second is "main" on the main container, and "service" on the others. The third holds the id of
 * the main container's image. A container inherits its image's labels, so any Dockerfile can claim
 * the first two, but no image can hold its own id. */
#define ODH_LABEL_WORKLOAD "dev.odh.workload"
#define ODH_LABEL_ROLE "dev.odh.role"
#define ODH_LABEL_IMAGE "dev.odh.image"

/* odh sets this one, to "true" for a container whose anonymous volumes go with it. */
#define ODH_LABEL_TRANSIENT "dev.odh.transient"

typedef struct odh_runtime_call {
  uint32_t struct_size;
  uint32_t timeout_ms; /* When `cancel` fires at the latest. 0 is never. */
  odh_str request;
  odh_str_list env; /* The environment of whoever asked, as NAME=VALUE. Use it, not getenv. */
  const odh_cancel* cancel; /* Once it fires, stop the work itself, and then fail. */
  const odh_sink* progress; /* Text for people, as it comes. */
  const odh_sink* result;   /* Text. */
} odh_runtime_call;

/* The host supplies this, and the plugin fills in `exit_status`. */
typedef struct odh_runtime_exec {
  uint32_t struct_size;
  uint32_t terminal; /* 1: the program gets a terminal, of the size of `out` if that is one. */
  odh_str_list argv;
  int32_t in, out, err; /* -1 is none. They may be blocking, and stay as they are. */
  int32_t exit_status;
} odh_runtime_exec;

typedef int32_t (*odh_runtime_fn)(odh_instance* instance, const odh_runtime_call* call,
                                  const odh_sink* error);

typedef struct odh_runtime {
  uint32_t struct_size;
  /* "auto" takes the working engine with the highest priority; it skips any at 0 or below. */
  int32_t priority;
  uint32_t role; /* ODH_RUNTIME_ENGINE or ODH_RUNTIME_COMPANION */
  uint32_t reserved;
  /* The names of the variables that choose its engine. A probe is remembered for their values. */
  odh_str_list variables;

  /* {} -> {works, detail, fix, traits: []}. `detail` is the version, or why it does not work.
   * Every plugin is probed, so a remote one contacts nothing unless the user has chosen it: by
   * giving it settings, or as ODH_RUNTIME_PLACE shows, even when that is empty. */
  odh_runtime_fn probe;

  /* {reference} -> {id, user, labels: {}, env: ["NAME=VALUE"], entrypoint: [], command: []}, or no
   * result if the image is not at hand. It contacts no registry. `id` serves as a reference. */
  odh_runtime_fn find_image;
  /* {reference}. Uses the user's registry logins. */
  odh_runtime_fn pull;
  /* {tag, context, dockerfile, target, arguments: {}, labels: {}, cache_from: [], fresh,
   * engine_options: [], folder}. `dockerfile` is text. Paths in the options start at `folder`. */
  odh_runtime_fn build;
  /* {name, folder, files: []} -> the Compose model of these files, with every profile and with each
   * $ doubled. They can read no variable. */
  odh_runtime_fn resolve_services;

  /* Creates and starts a workload that does not exist. After a failure the host calls remove.
   *   name, image, user, labels: {}, env: {}
   *                                  A remote runtime gets the image's name in a registry.
   *   entrypoint: [], command: []    The image's if both are absent.
   *   mounts: [{type, source, target, options: []}]
   *                                  "bind", "volume" or "tmpfs". A bind's source must exist.
   *                                  "own": a volume of this workload alone; the source is a key.
   *                                  "copy": the files of a flat folder, as they are now and
   *                                  read-only. A remote runtime takes it, and refuses "bind".
   *                                  With the label dev.odh.transient "true", a "volume" without
   *                                  a source need not outlast the container.
   *   ports: ["[[IP:]PORT:]PORT[/PROTOCOL]"], capabilities: [], security_options: []
   *   privileged, init
   *   engine_arguments: [], folder   Flags for `docker run`, and where their paths start.
   *   remote_user                    Matters only with ODH_RUNTIME_MAPS_USER.
   *   requirements: {}               hostRequirements of devcontainer.json. They are advice.
   *   services: {model, main, started: [], env: {}}
   *                                  Only with resolve_services. The rest then adds to `main`.
   *                                  `env` is for the model's secrets; its names are the host's.
   *   engine: {}                     For a companion: what describe_engine gave. */
  odh_runtime_fn create;
  /* {name}, and `engine` for a companion. Succeeds if it runs already. */
  odh_runtime_fn start;
  /* {name}. Succeeds if it is stopped or does not exist. */
  odh_runtime_fn stop;
  /* {name, with_data}. Running or not; succeeds if it does not exist. Volumes stay, unless
   * `with_data` takes those that only this workload has. */
  odh_runtime_fn remove;

  /* {name} -> {name, id, state, detail, started, user, labels: {}, env: ["NAME=VALUE"]}, or no
   * result. `state` is "starting", "running" or "stopped". `started` differs for each start.
   * A remote runtime may leave out `env`, and a `user` that is the image's. */
  odh_runtime_fn inspect;
  /* {} -> the same for every workload, one a line. */
  odh_runtime_fn list;
  /* {} -> an empty line once no change can be missed, then a line with the name of each workload
   * that may have changed, as it happens. Runs until it is cancelled. */
  odh_runtime_fn watch;
  /* {name, follow}. Writes what the main container printed as progress. */
  odh_runtime_fn logs;
  /* {name, user}. Runs a program in the main container. The end of `in` is the end of its stdin.
   * On cancel it is enough to close the program's streams. */
  int32_t (*exec)(odh_instance* instance, const odh_runtime_call* call, odh_runtime_exec* exec,
                  const odh_sink* error);

  /* {image, user, remote_user, requirements} -> how a companion reaches it by the Docker API:
   *   env: {}         Variables to set for a client, such as DOCKER_HOST.
   *   image           Its id.
   *   remote          Bind sources are on another machine.
   *   plain_mounts    It misreads a mount that has a comma or a quote.
   *   gpu             The requirements ask for a GPU, and it has one.
   *   user, user_namespace, security_options: []
   *                   What the main container needs. */
  odh_runtime_fn describe_engine;

  /* An older table ends here. */

  /* {image, reference} -> {reference}. Pushes an image that is at hand as REPOSITORY:TAG, with the
   * user's registry logins, and gives it as REPOSITORY@DIGEST. */
  odh_runtime_fn push;
  /* {} -> {place, registry}. `place` says in full where this call would go, in a line for people.
   * The host keeps it with each workload, which so stays there when the user's defaults change.
   * `registry` starts the names under which the host pushes what it builds, and may be absent.
   * It contacts nothing. */
  odh_runtime_fn locate;
} odh_runtime;

#ifdef __cplusplus
}
#endif

#endif
