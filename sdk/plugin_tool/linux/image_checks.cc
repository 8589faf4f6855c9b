#include "base/files.h"
#include "base/random.h"
#include "plugin_host/runtime_call.h"
#include "plugin_tool/linux/runtime_trial.h"

namespace odh::plugin_tool {
namespace {

/// In place of images at hand, a remote runtime has a place, and fetches them there.
void fetches_images(const RuntimeTrial& trial) {
  const auto place_in = [&](const Environment& env) {
    const std::string found = plugin_host::RuntimeCall(trial.instance, env, 30'000)
                                  .run(&odh_runtime::locate, Json::Object{});
    return parse_json(found).at("place").as_string();
  };
  Environment env = Environment::current();
  const std::string place = place_in(env);
  expect(!place.empty(), "it names no place");
  env.set(ODH_RUNTIME_PLACE, place);
  expect_same("its place, given back,", place_in(env), place);

  runtimes::Workload workload = trial.workload(trial.other_name);
  workload.image = "localhost/" + trial.name + ":absent";
  std::string reason;
  try {
    trial.runtime->create(workload, {});
  } catch (const Error& error) {
    reason = error.what();
  }
  trial.runtime->remove(workload.name, true, {});
  expect(reason.find(workload.image) != std::string::npos,
         "it does not name an image that cannot be pulled: " + printable(reason));
}

void finds_images(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  if (trial.remote) return fetches_images(trial);
  const auto at_hand = trial.runtime->find_image(trial.image);
  const runtimes::Image image = at_hand ? *at_hand : trial.runtime->pull(trial.image, {});
  const auto by_id = trial.runtime->find_image(image.id);
  expect(by_id && by_id->id == image.id, "an image is not found by its id");
  expect(!trial.runtime->find_image("localhost/" + trial.name + ":absent"),
         "it finds an image that does not exist");
}

void builds(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  if (!trial.builds) throw NotOffered();
  const std::string secret = to_hex(random_bytes(8)), value = "it's \"$HOME\" \\ " + secret;
  replace_file(trial.folder + "/open/wanted", value, 0644);
  replace_file(trial.folder + "/open/Dockerfile", "not this one", 0644);
  std::string said;
  const Onlooker onlooker(secret);
  const runtimes::Image image = trial.runtime->build(
      {.tag = "localhost/odh-plugin-test:built",
       .context = trial.folder + "/open",
       .dockerfile = "FROM " + trial.image +
                     " AS first\nARG VALUE=default\nCOPY wanted /\n"
                     "RUN test \"$VALUE\" = \"$(cat /wanted)\" && echo step-$((6 * 7))\n"
                     "FROM first\nRUN false\n",
       .target = "first",
       .arguments = {{"VALUE", value}, {"DOCKER_HOST", "unix://" + trial.folder + "/none"}},
       .labels = {{"test.name", trial.name}}},
      {.say = [&](std::string_view text) { said += text; }});
  onlooker.expect_unseen();
  expect(image.labels.contains("test.name") && image.labels.at("test.name") == trial.name,
         "the image lacks the build's label");
  expect(said.find("step-42") != std::string::npos, "what a step prints is not in the progress");
}

void cancels_builds(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  if (!trial.builds) throw NotOffered();
  const std::stop_source source;
  const std::string tag = "localhost/" + trial.name + ":cancelled", marker = trial.name + "-42";
  std::string said;
  const auto stop_at_marker = [&](std::string_view text) {
    said += text;
    if (said.find(marker) != std::string::npos) source.request_stop();
  };
  const runtimes::Build build{.tag = tag,
                              .context = trial.folder + "/open",
                              .dockerfile = "FROM " + trial.image +
                                            "\nRUN sh -c 'echo $0; sleep 100; true' " + trial.name +
                                            "-$((6 * 7))\n"};
  const bool failed =
      fails([&] { trial.runtime->build(build, {stop_at_marker, source.get_token()}); });
  expect(source.stop_requested(), "the build's step did not start: " + printable(said));
  expect(failed && !trial.runtime->find_image(tag), "a cancelled build made its image");
  expect_soon([&] { return !is_on_a_command_line(marker); }, "a cancelled build's step runs on");
}

void resolves_services(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  if (!trial.services) throw NotOffered();
  const std::string file = trial.folder + "/compose.yaml";
  replace_file(trial.folder + "/.env", "LATER=read\n");
  replace_file(file,
               "services: {main: {image: x, profiles: [rare], hostname: '$$a${PATH}${LATER}'}}\n");
  const Json model = trial.runtime->resolve_services({trial.name, trial.folder, {file}});
  expect_same("a value with variables", model.at("services").at("main").at("hostname").as_string(),
              "$$a");
  replace_file(file, "services: [\n");
  expect(fails([&] { trial.runtime->resolve_services({trial.name, trial.folder, {file}}); }),
         "it accepts a faulty file");
}

}  // namespace

IsolatedChecks image_checks() {
  return {{"image", "it finds the image, and none that does not exist", finds_images},
          {"build", "a build gets its text, target and arguments, and shows progress", builds},
          {"cancel-build", "a cancelled build stops", cancels_builds},
          {"resolve", "Compose files give a model, and can read no variable", resolves_services}};
}

}  // namespace odh::plugin_tool
