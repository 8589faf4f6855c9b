// The services' builds.
#include "compose/documents.h"
#include "compose/project.h"
#include "compose/stage.h"

namespace odh::compose {

using devcontainer::variables_at;

void require_plain_builds(const Json& model) {
  for (const auto& [name, service] : members_at(model, "services")) {
    const auto require = [&name = name](const std::string& text, const std::string& what,
                                        const char* separators = ",\"\r\n") {
      if (text.find_first_of(separators) == text.npos) return;
      throw UsageError("in the build of the service " + printable(name) + ", " + what +
                       " has one of the characters " + printable(separators) +
                       ", where the builder would split it. Rename it.");
    };
    const Json& build = devcontainer::value_at(service, "build");
    for (const Json& secret : items_at(build, "secrets")) {
      const std::string source = text_at(secret, "source");
      const Json& defined =
          devcontainer::value_at(devcontainer::value_at(model, "secrets"), source);
      require(source + text_at(secret, "target"), "a secret's name or target");
      require(text_at(defined, "file"), "a secret's path");
    }
    for (const Json& key : items_at(build, "ssh")) require(key.as_string(), "an ssh key");
    for (const Json& host : items_at(build, "extra_hosts")) require(host.as_string(), "a host");
    for (const auto& [context, place] : members_at(build, "additional_contexts")) {
      require(context, "a context's name", "=");
    }
  }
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
  const std::string platform = text_at(model.at("services").at(main), "platform");
  if (!platform.empty()) options.push_back("--platform=" + platform);
  if (devcontainer::flag_at(*written, "pull")) options.emplace_back("--pull");
  if (devcontainer::flag_at(*written, "no_cache")) options.emplace_back("--no-cache");
  if (const std::string size = text_at(*written, "shm_size"); !size.empty()) {
    options.push_back("--shm-size=" + size);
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

Strings ignored_build_settings(const Project& project) {
  const std::string& main = project.services.main;
  Strings notices;
  for (const auto& [key, value] :
       members_at(project.services.model.at("services").at(main), "build")) {
    const bool is_used = key.starts_with("x-") ||
                         contains({"context", "dockerfile_inline", "target", "args", "labels",
                                   "cache_from", "network", "pull", "no_cache", "shm_size",
                                   "extra_hosts", "additional_contexts", "ssh", "secrets"},
                                  key);
    if (is_used) continue;
    notices.push_back("odh builds the service " + printable(main) + " without its build." +
                      printable(key) + ".");
  }
  return notices;
}

}  // namespace odh::compose
