#include "common/words.h"
#include "engine/api.h"
#include "engine/create_forms.h"
#include "engine/operations.h"

namespace odh::runtime {
namespace {

constexpr const char* kTask = "create the container";

void check_mounts(const Engine& engine, const Workload& workload) {
  for (const Mount& mount : workload.mounts) {
    if (mount.type == "bind" && !engine.is_elsewhere()) require_bind_source(mount.source);
    Strings fields = mount.options;
    fields.insert(fields.end(), {mount.source, mount.target});
    for (const std::string& field : fields) {
      if (!is_plain_field(field) && engine.client_garbles_mounts()) require_plain_field(field);
    }
  }
}

/// Named and labelled as by Compose, so that a workload has the same ones with services and
/// without.
void make_own_volumes(const Engine& engine, Workload& workload) {
  for (Mount& mount : workload.mounts) {
    if (!mount.is_own) continue;
    const json::object labels{{ODH_LABEL_WORKLOAD, workload.name},
                              {"com.docker.compose.project", workload.name},
                              {"com.docker.compose.volume", mount.source}};
    mount.source = workload.name + "_" + mount.source;
    Exchange(engine, "POST", "/volumes/create",
             json::object{{"Name", mount.source}, {"Labels", labels}}, Exchange::Mode::to_the_end)
        .expect("create a volume");
  }
}

// Neither way can be cancelled: the engine would go on, and make the container after the clean-up.

std::string create_by_api(const Engine& engine, const Workload& workload, const json::value& body) {
  Exchange made(engine, "POST", "/containers/create?name=" + url_encoded(workload.name), body,
                Exchange::Mode::to_the_end);
  return text_of(made.expect(kTask).value(), "Id");
}

std::string create_by_client(const Engine& engine, const Workload& workload,
                             const std::string& env) {
  Strings argv = create_arguments(workload);
  argv.insert(argv.begin(), {engine.program(), "create"});
  const std::string out =
      ask_client(engine.host, nullptr, kTask,
                 {.argv = argv, .env = engine.call.env(), .folder = workload.folder, .input = env});
  std::string id = out.substr(0, out.find('\n'));
  const bool is_id = id.size() == 64 && is_name(id, "");
  const json::value record = is_id ? container_record(engine, id) : json::value();
  if (text_of(member(member(record, "Config"), "Labels"), ODH_LABEL_WORKLOAD) == workload.name)
    return id;
  if (is_id) remove_container(engine, id, true);
  throw std::runtime_error(
      "runArgs has a word that is no flag of a container, or a flag without its value. Correct "
      "it.");
}

std::string create_container(const Engine& engine, const Workload& workload) {
  const auto body = create_body(workload);
  const auto env = env_file(workload.env);
  if (env && (!body || engine.client_has_defaults()))
    return create_by_client(engine, workload, *env);
  require(body.has_value(),
          "a variable of the container has a line break or is over 64 KB. The engine's client "
          "cannot take that unseen, and runArgs, appPort or a mount's options need the client. "
          "Move the variable to remoteEnv.");
  if (!env && engine.client_has_defaults()) {
    engine.call.say(
        "A variable has a line break, so the defaults of the engine's client do not apply.\n");
  }
  return create_by_api(engine, workload, *body);
}

}  // namespace

void create(const Engine& engine) {
  Workload workload = read_workload(json::parse(engine.call.request()));
  check_mounts(engine, workload);
  // By its id, a name cannot mean a file to the client.
  workload.image = text_of(present_image(engine, workload.image), "Id");
  workload.labels[ODH_LABEL_WORKLOAD] = workload.name;
  workload.labels[ODH_LABEL_IMAGE] = workload.image;
  workload.labels[ODH_LABEL_ROLE] = "main";
  if (workload.gpu != Workload::Gpu::no && !has_gpus(engine)) {
    if (workload.gpu == Workload::Gpu::wanted) engine.call.say(kNoGpu);
    workload.gpu = Workload::Gpu::no;
  }
  engine.adapt(workload);
  make_own_volumes(engine, workload);
  const std::string id = create_container(engine, workload);
  Exchange(engine, "POST", "/containers/" + id + "/start").expect("start the container");
}

}  // namespace odh::runtime
