/* Denies a project that turns the sandbox off, allows one that only exposes ports, and leaves the
 * rest to the other approval plugins. */
#include <odh/approval.h>
#include <string.h>

/* An odh_str is not terminated. */
static int equals(odh_str text, const char* word) {
  return text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

static int32_t answer(odh_approval_result* result, uint32_t verdict, const char* reason) {
  result->reason->write(result->reason->context, (odh_str){reason, strlen(reason)});
  result->verdict = verdict;
  return ODH_OK;
}

/* Calls may overlap. A sandboxed command may have chosen the values. */
static int32_t decide(odh_instance* instance, const odh_approval_request* request,
                      odh_approval_result* result, const odh_sink* error) {
  (void)instance, (void)error;
  if (!equals(request->kind, ODH_REQUEST_PROJECT)) return answer(result, ODH_VERDICT_ABSTAIN, "");
  int only_ports = 1;
  for (uint64_t i = 0; i < request->change_count; ++i) {
    const odh_str key = request->changes[i]->key;
    if (equals(key, "sandbox.enabled")) {
      return answer(result, ODH_VERDICT_DENY, "the sandbox stays on");
    }
    only_ports &= equals(key, "sandbox.expose_ports");
  }
  if (only_ports) return answer(result, ODH_VERDICT_ALLOW, "it only exposes ports");
  return answer(result, ODH_VERDICT_ABSTAIN, "");
}

/* `settings` is the config's plugin.@NAME@ section, as JSON. Keep any state in `*instance`. */
static int32_t create(const odh_host* host, odh_str settings, odh_instance** instance,
                      const odh_sink* error) {
  (void)host, (void)settings, (void)error;
  *instance = NULL;
  return ODH_OK;
}

static void destroy(odh_instance* instance) {
  (void)instance;
}

static const odh_approval table = {.struct_size = sizeof table, .decide = decide};

static const void* query(odh_str id) {
  return equals(id, ODH_APPROVAL_ID) ? &table : NULL;
}

const odh_plugin* odh_plugin_entry_v1(void) {
  static const odh_plugin plugin = {
      .struct_size = sizeof plugin,
      .abi_major = ODH_ABI_MAJOR,
      .abi_minor = ODH_ABI_MINOR,
      .name = ODH_STR("@NAME@"),
      .version = ODH_STR("0.1.0"),
      .description = ODH_STR("Approvals: ports may open, the sandbox stays on"),
      .create = create,
      .destroy = destroy,
      .query = query,
  };
  return &plugin;
}
