#include "engine/api.h"
#include "engine/operations.h"

namespace odh::runtime {

void probe(const Engine& engine) {
  answer_probe(engine.call, [&] {
    const std::string program = engine.program();
    Exchange ping(engine, "GET", "/_ping");
    const std::string version = ping.expect("reach the engine").header("Api-Version");
    if (version.empty()) throw engine.unreachable("what answers is no container engine");
    return json::object{{"detail", program + ", API " + version},
                        {"traits", to_json(engine.traits())}};
  });
}

bool is_podman(const Engine& engine) {
  return !Exchange(engine, "GET", "/_ping").header("Libpod-Api-Version").empty();
}

bool has_gpus(const Engine& engine) {
  const json::value info = get(engine, "/info", "ask the engine about itself");
  return members_of(member(info, "Runtimes")).contains("nvidia");
}

void describe_engine(const Engine& engine) {
  Workload workload = read_workload(json::parse(engine.call.request()));
  if (!workload.image.empty()) {
    workload.image = text_of(present_image(engine, workload.image), "Id");
    engine.adapt(workload);
  }
  engine.call.answer(
      json::serialize(json::object{{"plain_mounts", is_podman(engine)},
                                   {"env", to_json(engine.api_variables())},
                                   {"image", workload.image},
                                   {"remote", engine.is_elsewhere()},
                                   {"gpu", workload.gpu != Workload::Gpu::no && has_gpus(engine)},
                                   {"user", workload.user},
                                   {"user_namespace", workload.user_namespace},
                                   {"security_options", to_json(workload.security_options)}}));
}

}  // namespace odh::runtime
