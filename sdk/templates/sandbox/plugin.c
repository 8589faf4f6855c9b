/* A backend that has bwrap build the file tree, and starts odh's guard inside it. */
#include <odh/sandbox.h>
#include <odh/services.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct odh_instance {
  const odh_host* host;
};

/* An odh_str is not terminated. */
static odh_str str(const char* text) {
  return (odh_str){text, strlen(text)};
}

static int equals(odh_str text, const char* word) {
  return text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

static void put_all(const odh_sink* sink, odh_str_list list) {
  for (uint64_t i = 0; i < list.count; ++i) sink->write(sink->context, list.items[i]);
}

#define LIST(...)                                                                \
  (odh_str_list) {                                                               \
    (odh_str[]){__VA_ARGS__}, sizeof((odh_str[]){__VA_ARGS__}) / sizeof(odh_str) \
  }
#define PUT(sink, ...) put_all(sink, LIST(__VA_ARGS__))

typedef struct {
  char text[4096];
} Path;

static void append(void* context, odh_str part) {
  Path* path = context;
  const size_t used = strlen(path->text);
  snprintf(path->text + used, sizeof path->text - used, "%.*s", (int)part.size, part.data);
}

/* Leaves `bwrap` empty if there is none. */
static int32_t find_bwrap(const odh_host* host, Path* bwrap, const odh_sink* error) {
  const odh_locations* locations = host->query(host, str(ODH_LOCATIONS_ID));
  return locations->find_program(host, str("bwrap"), &(odh_sink){bwrap, append}, error);
}

/* Really starts a sandbox. `odh-plugin test` holds it to each capability that it claims. */
static int32_t probe(odh_instance* instance, odh_probe_result* result, const odh_sink* error) {
  const odh_host* host = instance->host;
  Path bwrap = {""};
  if (find_bwrap(host, &bwrap, error) != ODH_OK) return ODH_FAILED;
  if (bwrap.text[0] == '\0') {
    PUT(result->detail, str("bwrap is not on the PATH"));
    PUT(result->fix, str("Install bubblewrap."));
    return ODH_OK;
  }
  const odh_spawn* spawn = host->query(host, str(ODH_SPAWN_ID));
  const odh_spawn_request trial = {
      .struct_size = sizeof trial,
      .timeout_ms = 5000,
      .argv = LIST(str(bwrap.text), str("--unshare-all"), str("--ro-bind"), str("/"), str("/"),
                   str("/bin/true")),
  };
  odh_spawn_result ran = {.struct_size = sizeof ran, .out = result->detail, .err = result->detail};
  if (spawn->run(host, &trial, &ran, error) != ODH_OK) return ODH_FAILED;
  result->works = ran.exit_status == 0;
  if (result->works) PUT(result->detail, str(bwrap.text));
  if (!result->works) PUT(result->fix, str("Allow user namespaces."));
  PUT(result->enforces, str(ODH_ENFORCES_WRITES), str(ODH_ENFORCES_READS),
      str(ODH_ENFORCES_NETWORK), str(ODH_ENFORCES_GUARD));
  return ODH_OK;
}

static void put_rule(const odh_sink* argv, const odh_path_rule* rule) {
  if (rule->kind == ODH_KIND_LINK) {
    PUT(argv, str("--symlink"), rule->source);
  } else if (rule->access != ODH_ACCESS_HIDDEN) {
    PUT(argv, str(rule->access == ODH_ACCESS_WRITE ? "--bind" : "--ro-bind"),
        rule->source.size > 0 ? rule->source : rule->path);
  } else if (rule->kind == ODH_KIND_FOLDER) {
    PUT(argv, str("--tmpfs"));
  } else {
    PUT(argv, str("--ro-bind"), str("/dev/null"));
  }
  PUT(argv, rule->path);
}

/* Runs before every command, and has no side effects. */
static int32_t plan(odh_instance* instance, const odh_sandbox_request* request,
                    const odh_launch_plan* launch, const odh_sink* error) {
  const odh_sink* argv = launch->argv;
  Path bwrap = {""};
  if (find_bwrap(instance->host, &bwrap, error) != ODH_OK) return ODH_FAILED;
  PUT(argv, str(bwrap.text), str("--unshare-all"), str("--unshare-user"), str("--as-pid-1"));
  if (request->network_ready) PUT(argv, str("--share-net"));
  char uid[16], gid[16];
  snprintf(uid, sizeof uid, "%u", request->uid);
  snprintf(gid, sizeof gid, "%u", request->gid);
  PUT(argv, str("--uid"), str(uid), str("--gid"), str(gid), str("--cap-drop"), str("ALL"));
  PUT(argv, str("--cap-add"), str("CAP_SYS_ADMIN"), str("--cap-add"), str("CAP_SYS_PTRACE"));

  /* The sandbox's own /proc and /dev go over the root, and under every other rule. */
  if (request->path_count > 0 && equals(request->paths[0]->path, "/")) {
    put_rule(argv, request->paths[0]);
  }
  PUT(argv, str("--proc"), str("/proc"), str("--remount-ro"), str("/proc"));
  PUT(argv, str("--dev"), str("/dev"));
  if (request->terminal.size > 0) {
    PUT(argv, str("--dev-bind"), request->terminal, str("/dev/console"));
  }
  for (uint64_t i = 0; i < request->path_count; ++i) {
    const odh_path_rule* rule = request->paths[i];
    if (rule->access > ODH_ACCESS_WRITE || rule->kind > ODH_KIND_LINK) {
      PUT(error, str("a rule is of an unknown sort; upgrade the plugin"));
      return ODH_FAILED;
    }
    if (equals(rule->path, "/") || equals(rule->path, "/proc") || equals(rule->path, "/dev"))
      continue;
    put_rule(argv, rule);
  }
  /* Only now, since bwrap had to make mount points in them. */
  for (uint64_t i = 0; i < request->path_count; ++i) {
    const odh_path_rule* rule = request->paths[i];
    if (rule->access == ODH_ACCESS_HIDDEN && rule->kind == ODH_KIND_FOLDER) {
      PUT(argv, str("--remount-ro"), rule->path);
    }
  }
  PUT(argv, str("--"));
  put_all(argv, request->argv);
  return ODH_OK;
}

/* `settings` is the config's plugin.@NAME@ section, as JSON. */
static int32_t create(const odh_host* host, odh_str settings, odh_instance** instance,
                      const odh_sink* error) {
  (void)settings;
  *instance = malloc(sizeof **instance);
  if (*instance == NULL) {
    PUT(error, str("out of memory"));
    return ODH_FAILED;
  }
  (*instance)->host = host;
  return ODH_OK;
}

static void destroy(odh_instance* instance) {
  free(instance);
}

/* With priority 0, "auto" never takes it: it has to be named. */
static const odh_sandbox table = {
    .struct_size = sizeof table, .priority = 0, .probe = probe, .plan = plan};

static const void* query(odh_str id) {
  return equals(id, ODH_SANDBOX_ID) ? &table : NULL;
}

const odh_plugin* odh_plugin_entry_v1(void) {
  static const odh_plugin plugin = {
      .struct_size = sizeof plugin,
      .abi_major = ODH_ABI_MAJOR,
      .abi_minor = ODH_ABI_MINOR,
      .name = ODH_STR("@NAME@"),
      .version = ODH_STR("0.1.0"),
      .description = ODH_STR("A sandbox made with bwrap"),
      .create = create,
      .destroy = destroy,
      .query = query,
  };
  return &plugin;
}
