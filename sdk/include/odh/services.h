/* What a plugin can ask of the host, through odh_host.query. */
#ifndef ODH_SERVICES_H
#define ODH_SERVICES_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ODH_SPAWN_ID "odh.spawn/1"

typedef struct odh_spawn_request {
  uint32_t struct_size;
  uint32_t timeout_ms; /* More than 0. Then the program's process group is killed. */
  odh_str_list argv;   /* argv[0] is the program's absolute path. */
  odh_str_list env;    /* The whole environment, as NAME=VALUE. */
  /* Contents that the program finds open for reading as descriptors 3, 4, ...
   * Its stdin is empty, and it inherits nothing else. */
  odh_str_list files;
} odh_spawn_request;

/* The plugin supplies this and its sinks; the host fills in the numbers. */
typedef struct odh_spawn_result {
  uint32_t struct_size;
  int32_t exit_status; /* As a shell reports it: 128+n for a signal. */
  uint32_t timed_out;
  uint32_t reserved;
  const odh_sink* out; /* Text: the first MiB of stdout. */
  const odh_sink* err; /* Text: the first MiB of stderr. */
} odh_spawn_result;

typedef struct odh_spawn {
  uint32_t struct_size;
  uint32_t reserved;
  /* Runs a program until it has exited and its stdout and stderr are closed. Fails only if it
   * could not be started. [any thread; blocks] */
  int32_t (*run)(const odh_host* host, const odh_spawn_request* request, odh_spawn_result* result,
                 const odh_sink* error);
} odh_spawn;

#define ODH_LOCATIONS_ID "odh.locations/1"

typedef struct odh_locations {
  uint32_t struct_size;
  uint32_t reserved;
  odh_str libexec_dir; /* Absolute: odh's internal programs, PREFIX/libexec/odh. */
  odh_str share_dir;   /* Absolute: odh's data files, PREFIX/share/odh. */
  /* Writes the absolute path of the program `name` on the caller's PATH, less the workspace's
   * folders. Nothing if there is none, which is not a failure. For the plugin's own name, such as
   * my-tool, the variable MY_TOOL_PATH comes first. [any thread] */
  int32_t (*find_program)(const odh_host* host, odh_str name, const odh_sink* path,
                          const odh_sink* error);
} odh_locations;

#ifdef __cplusplus
}
#endif

#endif
