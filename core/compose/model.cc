// What other layers need from a model.
#include "compose/documents.h"
#include "compose/project.h"
#include "compose/stage.h"

namespace odh::compose {
namespace {

using devcontainer::variables_at;

/// The folder that a named volume binds, or "".
std::string bound_by(const Json& model, const std::string& volume) {
  const Json* const volumes = model.find("volumes");
  const Json* const found = volumes ? volumes->find(volume) : nullptr;
  const Json* const options = found ? found->find("driver_opts") : nullptr;
  return options && is_bind_volume(*options) ? text_at(*options, "device") : "";
}

}  // namespace

Json plain(Json model) {
  change_strings(model, [](const std::string& text) { return replace_all(text, "$$", "$"); });
  return model;
}

std::optional<runtimes::Build> main_build(const Project& project) {
  const Json model = plain(project.services.model);
  const std::string& main = project.services.main;
  const Json* const written = model.at("services").at(main).find("build");
  if (!written) return std::nullopt;
  runtimes::Build build;
  build.context = text_at(*written, "context");
  if (is_remote_context(build.context)) {
    throw UsageError("the service " + printable(main) + " has a remote build context, whose " +
                     "base image odh cannot review. Use a folder, or an image that is built.");
  }
  build.dockerfile = text_at(*written, "dockerfile_inline");
  build.target = text_at(*written, "target");
  for (const auto& [name, value] : members_at(*written, "args")) {
    if (value.is_string()) build.arguments[name] = value.as_string();
  }
  build.labels = variables_at(*written, "labels");
  build.cache_from = devcontainer::texts_at(*written, "cache_from");
  Strings& options = build.engine_options;
  if (const std::string network = text_at(*written, "network"); !network.empty()) {
    options.push_back("--network=" + network);
  }
  for (const Json& host : items_at(*written, "extra_hosts")) {
    options.push_back("--add-host=" + replace_all(host.as_string(), "=", ":"));
  }
  for (const auto& [name, context] : variables_at(*written, "additional_contexts")) {
    options.push_back("--build-context=" + name + "=" + context);
  }
  for (const Json& key : items_at(*written, "ssh")) {
    options.push_back("--ssh=" + key.as_string());
  }
  for (const Json& secret : items_at(*written, "secrets")) {
    const std::string source = text_at(secret, "source"), target = text_at(secret, "target");
    const std::string file = text_at(model.at("secrets").at(source), "file");
    if (file.empty()) {
      throw UsageError("the build of the service " + printable(main) + " takes the secret " +
                       printable(source) + " from a variable. Give the secret a file instead.");
    }
    options.push_back("--secret=id=" + (target.empty() ? source : target) + ",src=" + file);
  }
  return build;
}

std::map<std::string, std::vector<runtimes::Mount>> binds_of(const Json& written) {
  const Json model = plain(written);
  std::map<std::string, std::vector<runtimes::Mount>> binds;
  for (const auto& [name, service] : members_at(model, "services")) {
    for (const Json& volume : items_at(service, "volumes")) {
      const std::string type = text_at(volume, "type");
      std::string source = text_at(volume, "source");
      if (type != "bind") source = type == "volume" ? bound_by(model, source) : "";
      if (source.empty()) continue;
      const Json* const read_only = volume.find("read_only");
      binds[name].push_back({"bind", source, text_at(volume, "target"),
                             read_only && read_only->as_bool() ? Strings{"readonly"} : Strings{}});
    }
  }
  return binds;
}

}  // namespace odh::compose
