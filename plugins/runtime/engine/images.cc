#include "common/words.h"
#include "engine/api.h"
#include "engine/build_arguments.h"
#include "engine/operations.h"

namespace odh::runtime {
namespace {

std::string requested_reference(const Engine& engine) {
  return checked_reference(
      text_of(read_request(engine.call.request(), {"reference"}), "reference"));
}

/// The client does what takes the user's logins, credential helpers and builders.
void run_engine_client(const Engine& engine, const std::string& task, sdk::Process process) {
  // A stopped engine gets the message that has the fix.
  if (!engine.is_remote()) engine.connect();
  process.argv.insert(process.argv.begin(), engine.program());
  run_client(engine.host, engine.call, task, std::move(process));
}

}  // namespace

json::value image_record(const Engine& engine, const std::string& reference) {
  return get(engine, "/images/" + checked_reference(reference) + "/json",
             "look for the image " + reference);
}

json::value present_image(const Engine& engine, const std::string& reference) {
  json::value image = image_record(engine, reference);
  require(!image.is_null(), "the engine does not have the image " + reference + ". Pull it.");
  return image;
}

void find_image(const Engine& engine) {
  const json::value image = image_record(engine, requested_reference(engine));
  if (image.is_null()) return;
  const json::value& config = member(image, "Config");
  engine.call.answer(json::serialize(json::object{{"id", member(image, "Id")},
                                                  {"user", member(config, "User")},
                                                  {"labels", member(config, "Labels")},
                                                  {"env", member(config, "Env")},
                                                  {"entrypoint", member(config, "Entrypoint")},
                                                  {"command", member(config, "Cmd")}}));
}

void pull(const Engine& engine) {
  const std::string reference = requested_reference(engine);
  run_engine_client(
      engine, "pull " + reference,
      {.argv = {"pull", "--", engine.source_of(reference)}, .env = engine.call.env()});
}

void push(const Engine& engine) {
  const json::value request = read_request(engine.call.request(), {"image", "reference"});
  const std::string reference = checked_reference(text_of(request, "reference"));
  const std::string task = "push " + reference;
  run_engine_client(engine, task,
                    {.argv = {"tag", "--", checked_reference(text_of(request, "image")), reference},
                     .env = engine.call.env()});
  // The engine's record may also list digests that this registry does not have.
  std::string out;
  sdk::Process client{.argv = engine.push_flags(), .env = engine.call.env()};
  client.argv.insert(client.argv.begin(), "push");
  client.argv.insert(client.argv.end(), {"--", reference});
  client.on_out = [&](std::string_view text) { out += text; };
  run_engine_client(engine, task, client);
  constexpr std::size_t kDigest = std::string_view("sha256:").size() + 64;
  const std::string digest = out.substr(std::min(out.rfind("sha256:"), out.size()), kDigest);
  require(digest.size() == kDigest && is_name(digest, ":"),
          "cannot " + task + ": " + engine.program() + " did not tell its digest");
  engine.call.answer(json::serialize(
      json::object{{"reference", reference.substr(0, reference.rfind(':')) + "@" + digest}}));
}

void build(const Engine& engine) {
  const json::value request = read_request(
      engine.call.request(), {"tag", "context", "dockerfile", "target", "arguments", "labels",
                              "cache_from", "fresh", "engine_options", "folder"});
  const std::string context = text_of(request, "context"), target = text_of(request, "target");
  require(context.starts_with('/'), "a build's context must be an absolute path");
  const HiddenArguments hidden =
      hide_arguments(text_of(request, "dockerfile"), variables_of(request, "arguments"));

  sdk::Process client{.argv = {"build"},
                      .env = with_variables(engine.call.env(), hidden.variables),
                      .folder = text_of(request, "folder"),
                      .input = hidden.dockerfile};
  engine.prepare_build(client);
  Strings& argv = client.argv;
  const auto add = [&](const Strings& words) {
    argv.insert(argv.end(), words.begin(), words.end());
  };
  add(strings_of(request, "engine_options"));
  // If the last option lacks its value, it takes the first of these, which the build can do
  // without.
  add({"--force-rm", "--file=-", "--tag=" + checked_reference(text_of(request, "tag"))});
  add(hidden.flags);
  if (!target.empty()) add({"--target=" + target});
  if (is_set(request, "fresh")) add({"--no-cache"});
  for (const std::string& source : strings_of(request, "cache_from")) {
    add(engine.cache_flags(source));
  }
  for (const auto& [name, value] : variables_of(request, "labels")) {
    add({"--label=" + checked_key(name) + "=" + value});
  }
  add({"--", context});
  run_engine_client(engine, "build the image", client);
}

}  // namespace odh::runtime
