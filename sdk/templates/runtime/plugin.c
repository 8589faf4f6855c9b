/* Runs workloads made from an image with `docker`, or any program that takes the same commands.
 * It cannot build, and refuses the settings that it does not know. */
#include <odh/json.h>
#include <odh/runtime.h>
#include <odh/services.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LABEL "@NAME@.workload"
/* The client writes the results itself. */
#define IMAGE_FORMAT                                                                     \
  "--format={\"id\":{{json .Id}},\"user\":{{json (index .Config `User`)}},"              \
  "\"labels\":{{json (index .Config `Labels`)}},\"env\":{{json (index .Config `Env`)}}," \
  "\"entrypoint\":{{json (index .Config `Entrypoint`)}},"                                \
  "\"command\":{{json (index .Config `Cmd`)}}}"
#define CONTAINER_FORMAT                                                  \
  "--format={\"name\":{{json (index .Config.Labels `" LABEL               \
  "`)}},\"id\":{{json .Id}},"                                             \
  "\"state\":\"{{if .State.Running}}running{{else}}stopped{{end}}\","     \
  "\"started\":{{json .State.StartedAt}},\"user\":{{json .Config.User}}," \
  "\"labels\":{{json .Config.Labels}},\"env\":{{json .Config.Env}}}"

/* A list of terminated strings, which it owns. */
typedef struct {
  odh_str* items;
  uint64_t count;
} Words;

static odh_str str(const char* text) {
  return (odh_str){text, strlen(text)};
}

/* Adds to the last word. */
static void extend(Words* words, odh_str text) {
  odh_str* last = &words->items[words->count - 1];
  char* data = realloc((char*)last->data, last->size + text.size + 1);
  if (!data) abort();
  if (text.size) memcpy(data + last->size, text.data, text.size);
  *last = (odh_str){data, last->size + text.size};
  data[last->size] = '\0';
}

static void add(Words* words, odh_str text) {
  words->items = realloc(words->items, (words->count + 1) * sizeof(odh_str));
  if (!words->items) abort();
  words->items[words->count++] = (odh_str){NULL, 0};
  extend(words, text);
}

static void add_item(void* words, odh_str text) {
  add(words, text);
}
static void add_text(void* words, odh_str text) {
  extend(words, text);
}

static void clear(Words* words) {
  while (words->count) free((char*)words->items[--words->count].data);
  free(words->items);
  words->items = NULL;
}

/* One call, and the command that it builds. After a failure, nothing more is run. */
typedef struct {
  const odh_host* host;
  const odh_runtime_call* call;
  const odh_sink* error;
  int32_t status;
  Words argv;
  odh_process_request process;
} Job;

static void fail(Job* job, const char* reason, const char* detail) {
  if (job->status == ODH_OK) job->error->write(job->error->context, str(reason));
  if (job->status == ODH_OK) job->error->write(job->error->context, str(detail));
  job->status = ODH_FAILED;
}

static void command(Job* job, const char* verb) {
  const odh_locations* locations = job->host->query(job->host, str(ODH_LOCATIONS_ID));
  clear(&job->argv);
  add(&job->argv, str(""));
  job->status |= locations->find_program(job->host, str("docker"),
                                         &(odh_sink){&job->argv, add_text}, job->error);
  add(&job->argv, str(verb));
  job->process = (odh_process_request){.struct_size = sizeof job->process,
                                       .env = job->call->env,
                                       .in = -1,
                                       .out = -1,
                                       .err = -1,
                                       .cancel = job->call->cancel};
}

static Job begin(odh_instance* instance, const odh_runtime_call* call, const odh_sink* error,
                 const char* verb) {
  Job job = {.host = (const odh_host*)instance, .call = call, .error = error};
  command(&job, verb);
  return job;
}

static void read_json(Job* job, odh_str json, const char* key, odh_sink into) {
  const odh_json* service = job->host->query(job->host, str(ODH_JSON_ID));
  job->status |= service->read(json, str(key), &into, job->error);
}

static void word(Job* job, const char* text) {
  add(&job->argv, str(text));
}

/* One word: `prefix`, and then the request's member. */
static void member(Job* job, const char* prefix, const char* key) {
  word(job, prefix);
  read_json(job, job->call->request, key, (odh_sink){&job->argv, add_text});
}

static Words items(Job* job, odh_str json, const char* key) {
  Words found = {0};
  read_json(job, json, key, (odh_sink){&found, add_item});
  return found;
}

static int has(Job* job, const char* key) {
  Words found = items(job, job->call->request, key);
  const int any = found.count > 0;
  clear(&found);
  return any;
}

/* Returns the command's exit status. */
static int32_t run(Job* job, const odh_sink* out, const odh_sink* err) {
  const odh_process* service = job->host->query(job->host, str(ODH_PROCESS_ID));
  int32_t exit_status = -1;
  job->process.argv = (odh_str_list){job->argv.items, job->argv.count};
  job->process.out_sink = out;
  job->process.err_sink = err;
  if (job->status == ODH_OK) job->status = service->run(&job->process, &exit_status, job->error);
  return exit_status;
}

static int32_t end(Job* job) {
  clear(&job->argv);
  return job->status;
}

static int32_t finish(Job* job, const odh_sink* out, const odh_sink* err) {
  if (run(job, out, err) != 0) fail(job, "docker failed", "");
  return end(job);
}

/* Runs a command on the containers of the request's workload, or of all, if there are any. */
static int32_t each(odh_instance* instance, const odh_runtime_call* call, const odh_sink* error,
                    const char* verb, const char* flag) {
  Job job = begin(instance, call, error, "ps");
  Words ids = {0};
  add(&ids, str(""));
  word(&job, "-aq");
  member(&job, has(&job, "name") ? "--filter=label=" LABEL "=" : "--filter=label=" LABEL, "name");
  if (run(&job, &(odh_sink){&ids, add_text}, error) != 0) fail(&job, "docker failed", "");
  command(&job, verb);
  word(&job, has(&job, "with_data") ? "-fv" : flag);
  for (const char *id = ids.items[0].data, *stop; (stop = strchr(id, '\n')); id = stop + 1) {
    add(&job.argv, (odh_str){id, (uint64_t)(stop - id)});
  }
  const int any = ids.items[0].size > 0;
  clear(&ids);
  return any ? finish(&job, call->result, error) : end(&job);
}

#define FUNCTION(name) \
  static int32_t name(odh_instance* instance, const odh_runtime_call* call, const odh_sink* error)

FUNCTION(stop) {
  return each(instance, call, error, "stop", "--");
}
FUNCTION(remove_workload) {
  return each(instance, call, error, "rm", "-f");
}
FUNCTION(inspect) {
  return each(instance, call, error, "inspect", CONTAINER_FORMAT);
}

FUNCTION(probe) {
  Job job = begin(instance, call, error, "version");
  const int works = job.argv.items[0].size > 0 && run(&job, NULL, NULL) == 0;
  call->result->write(
      call->result->context,
      str(works ? "{\"works\": true, \"detail\": \"docker answers\"}"
                : "{\"detail\": \"docker does not answer\", \"fix\": \"Install and start it.\"}"));
  return end(&job);
}

FUNCTION(find_image) {
  Job job = begin(instance, call, error, "image");
  word(&job, "inspect");
  word(&job, IMAGE_FORMAT);
  word(&job, "--");
  member(&job, "", "reference");
  run(&job, call->result, NULL);
  return end(&job);
}

FUNCTION(pull) {
  Job job = begin(instance, call, error, "pull");
  word(&job, "--");
  member(&job, "", "reference");
  return finish(&job, call->progress, error);
}

/* A repository chose the text, so it must not hold what would start another field. */
static odh_str without(Job* job, const char* separators, odh_str text) {
  if (strcspn(text.data, separators) < text.size)
    fail(job, "@NAME@ cannot pass a setting that has a separator in it", "");
  return text;
}

static void refuse_unknown(Job* job) {
  static const char* const known[] = {"name",   "image", "user",         "remote_user",
                                      "labels", "env",   "entrypoint",   "command",
                                      "mounts", "init",  "requirements", NULL};
  Words members = items(job, job->call->request, "");
  for (uint64_t i = 0; i < members.count; i += 2) {
    const char* const* name = known;
    while (*name && strcmp(*name, members.items[i].data) != 0) ++name;
    if (!*name) fail(job, "@NAME@ cannot honour ", members.items[i].data);
  }
  clear(&members);
}

static void add_mount(Job* job, odh_str mount) {
  static const char* const fields[][2] = {
      {"type", "=type="}, {"source", ",source="}, {"target", ",target="}, {"options", ","}};
  word(job, "--mount");
  for (int field = 0; field < 4; ++field) {
    Words values = items(job, mount, fields[field][0]);
    for (uint64_t i = 0; i < values.count; ++i) {
      const char* value = values.items[i].data;
      if (field == 3 && strcmp(value, "readonly") != 0) fail(job, "@NAME@ cannot honour ", value);
      extend(&job->argv, str(fields[field][1]));
      extend(&job->argv, without(job, ",\"\r\n", values.items[i]));
    }
    clear(&values);
  }
}

FUNCTION(create_workload) {
  Job job = begin(instance, call, error, "run");
  Words labels = items(&job, call->request, "labels"), env = items(&job, call->request, "env");
  Words mounts = items(&job, call->request, "mounts"), input = {0};
  Words entrypoint = items(&job, call->request, "entrypoint");
  refuse_unknown(&job);
  word(&job, "--detach");
  word(&job, "--pull=never");
  member(&job, "--name=", "name");
  member(&job, "--user=", "user");
  if (has(&job, "init")) word(&job, "--init");
  for (uint64_t i = 0; i < labels.count; i += 2) {
    word(&job, "--label=");
    extend(&job.argv, without(&job, "=", labels.items[i]));
    extend(&job.argv, str("="));
    extend(&job.argv, labels.items[i + 1]);
  }
  member(&job, "--label=" LABEL "=", "name");
  for (uint64_t i = 0; i < mounts.count; ++i) add_mount(&job, mounts.items[i]);
  /* On stdin, since every user can read a command line. */
  word(&job, "--env-file=/dev/stdin");
  add(&input, str(""));
  for (uint64_t i = 0; i < env.count; ++i) {
    extend(&input, without(&job, i % 2 ? "\r\n" : "\r\n=# \t", env.items[i]));
    extend(&input, str(i % 2 ? "\n" : "="));
  }
  job.process.input = input.items[0];
  if (entrypoint.count) {
    word(&job, "--entrypoint=");
    extend(&job.argv, entrypoint.items[0]);
  }
  word(&job, "--");
  member(&job, "", "image");
  for (uint64_t i = 1; i < entrypoint.count; ++i) add(&job.argv, entrypoint.items[i]);
  read_json(&job, call->request, "command", (odh_sink){&job.argv, add_item});
  finish(&job, NULL, error);
  clear(&labels), clear(&env), clear(&mounts), clear(&input), clear(&entrypoint);
  return job.status;
}

FUNCTION(start) {
  Job job = begin(instance, call, error, "start");
  member(&job, "", "name");
  return finish(&job, NULL, error);
}

FUNCTION(watch) {
  Job job = begin(instance, call, error, "events");
  char since[40];
  snprintf(since, sizeof since, "--since=%lld", (long long)time(NULL));
  word(&job, since);
  word(&job, "--filter=label=" LABEL);
  word(&job, "--format={{index .Actor.Attributes `" LABEL "`}}");
  call->result->write(call->result->context, str("\n"));
  return finish(&job, call->result, error);
}

FUNCTION(logs) {
  Job job = begin(instance, call, error, "logs");
  if (has(&job, "follow")) word(&job, "--follow");
  member(&job, "", "name");
  return finish(&job, call->progress, call->progress);
}

static int32_t exec(odh_instance* instance, const odh_runtime_call* call, odh_runtime_exec* exec,
                    const odh_sink* error) {
  Job job = begin(instance, call, error, "exec");
  member(&job, "--user=", "user");
  if (exec->in >= 0) word(&job, "--interactive");
  if (exec->terminal) word(&job, "--tty");
  word(&job, "--");
  member(&job, "", "name");
  for (uint64_t i = 0; i < exec->argv.count; ++i) add(&job.argv, exec->argv.items[i]);
  job.process.in = exec->in, job.process.out = exec->out, job.process.err = exec->err;
  exec->exit_status = run(&job, NULL, NULL);
  return end(&job);
}

/* `settings` is the config's plugin.@NAME@ section, as JSON. The only state here is the host. */
static int32_t create(const odh_host* host, odh_str settings, odh_instance** instance,
                      const odh_sink* error) {
  (void)settings;
  *instance = (odh_instance*)host;
  if (host->query(host, str(ODH_PROCESS_ID))) return ODH_OK;
  error->write(error->context, str("this odh has no runtimes"));
  return ODH_FAILED;
}

static void destroy(odh_instance* instance) {
  (void)instance;
}

static const odh_str variables[] = {ODH_STR("DOCKER_HOST"), ODH_STR("DOCKER_CONTEXT")};

/* With no priority, "auto" skips it. Name it in plugins.runtime. */
static const odh_runtime table = {
    .struct_size = sizeof table,
    .variables = {variables, 2},
    .probe = probe,
    .find_image = find_image,
    .pull = pull,
    .create = create_workload,
    .start = start,
    .stop = stop,
    .remove = remove_workload,
    .inspect = inspect,
    .list = inspect,
    .watch = watch,
    .logs = logs,
    .exec = exec,
};

/* An odh_str is not terminated. */
static const void* query(odh_str id) {
  const int wanted = id.size == strlen(ODH_RUNTIME_ID) && !memcmp(id.data, ODH_RUNTIME_ID, id.size);
  return wanted ? &table : NULL;
}

const odh_plugin* odh_plugin_entry_v1(void) {
  static const odh_plugin plugin = {
      .struct_size = sizeof plugin,
      .abi_major = ODH_ABI_MAJOR,
      .abi_minor = ODH_ABI_MINOR,
      .name = ODH_STR("@NAME@"),
      .version = ODH_STR("0.1.0"),
      .description = ODH_STR("Runs images with the docker command"),
      .create = create,
      .destroy = destroy,
      .query = query,
  };
  return &plugin;
}
