/* odh.json/1: a service of the host that reads JSON, for a plugin with no parser of its own. */
#ifndef ODH_JSON_H
#define ODH_JSON_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ODH_JSON_ID "odh.json/1"

typedef struct odh_json {
  uint32_t struct_size;
  uint32_t reserved;
  /* Writes the member `key` of the object `json` as a list; an empty key is `json` itself. An array
   * gives its items, an object each key and then its value, null or an absent member nothing, and
   * any other value itself. A string comes as its text, and all else as JSON. [any thread] */
  int32_t (*read)(odh_str json, odh_str key, const odh_sink* items, const odh_sink* error);
} odh_json;

#ifdef __cplusplus
}
#endif

#endif
