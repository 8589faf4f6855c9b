/* odh.process/1: a service of the host for programs that run long, stream, or must be stopped.
 * Only hosts that use runtimes offer it. */
#ifndef ODH_PROCESS_H
#define ODH_PROCESS_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Tells a long call when to give up: nobody waits for it any more, or its deadline has passed.
 * Valid on any thread until the call that it came with returns. */
typedef struct odh_cancel {
  uint32_t struct_size;
  int32_t fd; /* For poll alone: readable from then on. */
  void* context;
  uint32_t (*is_cancelled)(void* context); /* Not 0 from then on. */
} odh_cancel;

#define ODH_PROCESS_ID "odh.process/1"

typedef struct odh_process_request {
  uint32_t struct_size;
  uint32_t detach;      /* 1: return once it has started, and let it outlive odh. Takes no sinks. */
  odh_str_list argv;    /* argv[0] is the program's absolute path. */
  odh_str_list env;     /* The whole environment, as NAME=VALUE. */
  odh_str folder;       /* Its working folder. Empty is the root. */
  odh_str input;        /* What it reads on stdin, unless `in` is given. */
  odh_str_list files;   /* Contents that it finds open for reading as descriptors 3, 4, ... */
  int32_t in, out, err; /* Its streams. With -1, output goes to the sink, or nowhere. */
  uint32_t reserved;
  const odh_sink* out_sink; /* Text, as it comes. May be null. */
  const odh_sink* err_sink;
  /* May be null. On cancel, descendants that have left its session are killed. Then its process
   * group gets SIGINT, and five seconds later SIGKILL. */
  const odh_cancel* cancel;
} odh_process_request;

typedef struct odh_process {
  uint32_t struct_size;
  uint32_t reserved;
  /* Runs a program in a session of its own until it has exited. `exit_status` is as a shell reports
   * it. Fails if it could not be started or was cancelled. [any thread; blocks] */
  int32_t (*run)(const odh_process_request* request, int32_t* exit_status, const odh_sink* error);
} odh_process;

#ifdef __cplusplus
}
#endif

#endif
