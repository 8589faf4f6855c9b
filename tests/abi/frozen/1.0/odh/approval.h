/* odh.approval/1: says whether something that the policy does not allow may go ahead.
 *
 * The host asks each plugin of `plugins.approval` in turn. A deny, a failure, a timeout or an
 * unknown verdict denies. Otherwise an allow allows; otherwise an ask puts the request before a
 * person; and if all abstain, it is denied. Remembering and logging answers is the host's job. */
#ifndef ODH_APPROVAL_H
#define ODH_APPROVAL_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ODH_APPROVAL_ID "odh.approval/1"

/* The kinds of request. More may come: abstain on one that you do not know. */

/* A connection to an unlisted host. One change: its value is HOST:PORT, and its key is "host", or
 * "loopback" for a port of the user's own machine. */
#define ODH_REQUEST_HOST "host"
/* What a workspace's .odh.json loosens. Each key is a setting, such as "sandbox.allow_write". */
#define ODH_REQUEST_PROJECT "project"
/* What a container's settings do to the host. */
#define ODH_REQUEST_CONTAINER "container"

#define ODH_VERDICT_DENY 0
#define ODH_VERDICT_ALLOW 1
#define ODH_VERDICT_ASK 2
#define ODH_VERDICT_ABSTAIN 3

/* One thing that is asked for. A sandboxed command may have chosen `value`: treat it as hostile. */
typedef struct odh_change {
  uint32_t struct_size;
  uint32_t reserved;
  odh_str key;
  odh_str value;
} odh_change;

/* A verdict covers all of a request's changes. */
typedef struct odh_approval_request {
  uint32_t struct_size;
  uint32_t timeout_ms; /* After this the host denies, and ignores the call's result. */
  odh_str kind;        /* ODH_REQUEST_* */
  odh_str project;     /* The workspace's real path. */
  odh_str fingerprint; /* Equal for requests of the same kind, project and changes. */
  const odh_change* const* changes;
  uint64_t change_count;
  void* cancel_context;
  /* Not 0 once nobody waits for the verdict any more. [any thread, until the call returns] */
  uint32_t (*is_cancelled)(void* cancel_context);
} odh_approval_request;

/* The host supplies this and its sink, with the numbers at 0. */
typedef struct odh_approval_result {
  uint32_t struct_size;
  uint32_t verdict; /* ODH_VERDICT_* */
  uint32_t wait_ms; /* With ask: how long a connection waits for the person. 0 is a minute. */
  uint32_t reserved;
  const odh_sink* reason; /* Text: a short phrase for the log and for whoever is refused. */
} odh_approval_result;

typedef struct odh_approval {
  uint32_t struct_size;
  uint32_t reserved;
  /* Never waits for a person: it answers ask instead. [any thread; may block] */
  int32_t (*decide)(odh_instance* instance, const odh_approval_request* request,
                    odh_approval_result* result, const odh_sink* error);
} odh_approval;

#ifdef __cplusplus
}
#endif

#endif
