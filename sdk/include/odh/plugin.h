/* What every odh plugin exports, and what the host hands it.
 *
 * A plugin is trusted code inside odh's process: if it crashes, odh does. It imports no symbol
 * from the host, lets no exception out, leaves signals, the environment and the working folder
 * alone, opens descriptors close-on-exec, and never waits for "any child". It is never unloaded. */
#ifndef ODH_PLUGIN_H
#define ODH_PLUGIN_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A host loads any plugin of the same major, whatever its minor. */
#define ODH_ABI_MAJOR 1
#define ODH_ABI_MINOR 0

#define ODH_PLUGIN_ENTRY_NAME "odh_plugin_entry_v1"

#ifdef _WIN32
#define ODH_EXPORT __declspec(dllexport)
#else
#define ODH_EXPORT __attribute__((visibility("default")))
#endif

/* One configured copy of a plugin. The plugin decides what it points to. */
typedef struct odh_instance odh_instance;

/* Owned by the host. It and its services are valid from `create` until `destroy` returns. */
typedef struct odh_host odh_host;
struct odh_host {
  uint32_t struct_size;
  uint32_t abi_minor;
  void* context; /* The host's own. */
  /* The table of a service (see services.h), or null for an unknown id. [any thread] */
  const void* (*query)(const odh_host* host, odh_str id);
};

/* Static, like everything that it points to. */
typedef struct odh_plugin {
  uint32_t struct_size;
  uint32_t abi_major;
  uint32_t abi_minor;
  uint32_t reserved;
  odh_str name; /* What the config calls it: lower-case letters, digits, '-' and '_'. */
  odh_str version;
  odh_str description; /* One line. */
  /* `config` is a JSON object: the `plugin.NAME` section, or {}. Keep this quick, as a command may
   * be waiting. On failure write the reason to `error`. [serialised with create and destroy] */
  int32_t (*create)(const odh_host* host, odh_str config, odh_instance** instance,
                    const odh_sink* error);
  /* No other call on `instance` is running, and none follows. [serialised likewise] */
  void (*destroy)(odh_instance* instance);
  /* The static table of an interface such as "odh.sandbox/1", or null for an unknown id.
   * Needs no instance and has no side effects. [any thread] */
  const void* (*query)(odh_str id);
} odh_plugin;

/* A plugin's only export. It has no side effects. [any thread] */
ODH_EXPORT const odh_plugin* odh_plugin_entry_v1(void);
typedef const odh_plugin* (*odh_plugin_entry_fn)(void);

#ifdef __cplusplus
}
#endif

#endif
