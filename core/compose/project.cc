#include "compose/project.h"

#include <algorithm>

#include "base/locations.h"
#include "base/path.h"
#include "compose/documents.h"
#include "compose/reading.h"

namespace odh::compose {
namespace {

std::vector<Text> files_from_dotenv(const Text& folder, const Scope& scope,
                                    const std::string& home) {
  std::vector<Text> files;
  if (const auto named = scope.find_in_files("COMPOSE_FILE")) {
    const auto real = split(named->real, ':'), shown = split(named->shown, ':');
    for (std::size_t i = 0; i < real.size(); ++i) {
      const std::string name(real.size() == shown.size() ? shown[i] : named->shown);
      files.push_back(located({std::string(real[i]), name}, folder, home));
    }
  }
  if (!files.empty()) return files;
  files.push_back(located(Text::plain("docker-compose.yml"), folder, home));
  const Text override = located(Text::plain("docker-compose.override.yml"), folder, home);
  if (file_type(override.real) != FileType::missing) files.push_back(override);
  return files;
}

/// Compose quotes values in its messages, and parts of them.
std::string without_values(const std::string& message, const Reads& reads) {
  std::vector<std::pair<std::string, std::string>> secrets;
  for (const auto& [name, value] : reads.host) {
    if (!value.empty()) secrets.emplace_back(value, name);
    std::string words = value;
    std::ranges::replace_if(words, [](unsigned char c) { return !std::isalnum(c); }, ' ');
    for (const std::string_view word : split(words, ' ')) {
      if (word.size() > 3) secrets.emplace_back(word, name);
    }
  }
  std::string safe;
  for (std::string_view rest = message; !rest.empty();) {
    const auto found = std::ranges::find_if(
        secrets, [&](const auto& secret) { return rest.starts_with(secret.first); });
    safe += found == secrets.end() ? std::string(1, rest[0]) : "${" + found->second + "}";
    rest.remove_prefix(found == secrets.end() ? 1 : found->first.size());
  }
  return safe;
}

void inline_dockerfile(const std::string& name, Json& service, Project& project, Reading& reading) {
  Json* const build = member(service, "build");
  if (!build || !text_at(*build, "dockerfile_inline").empty()) return;
  const std::string setting = "services." + name + ".build";
  const auto context = std::ranges::find_if(project.paths, [&](const HostPath& path) {
    return path.setting == setting && path.resolved.real == text_at(*build, "context");
  });
  if (context == project.paths.end()) return;
  std::string file = text_at(*build, "dockerfile");
  if (file.empty()) file = "Dockerfile";
  const Text path =
      located({file, project.shown(file)}, {context->resolved.real, context->shown}, "");
  const auto text = reading.read(path, HostPath::Use::dockerfile, setting);
  if (!text && !service.find("profiles")) {
    throw UsageError("the Dockerfile " + printable(path.shown) + " of the service " +
                     printable(name) + " is missing. Correct its path.");
  }
  remove_member(*build, "dockerfile");
  // An empty text would have the builder look for a file.
  put(*build, "dockerfile_inline", text.value_or("").empty() ? "\n" : valid_utf8(*text));
}

std::set<std::string> active_profiles(const Scope& scope) {
  const std::string active = scope.find_in_files("COMPOSE_PROFILES").value_or(Text{}).real;
  std::set<std::string> names;
  for (const std::string_view name : split(active, ',')) names.emplace(trim(name));
  return names;
}

void activate_profiles(Json& service, const std::set<std::string>& active) {
  const auto is_named = [&](const Json& profile) {
    return active.contains("*") || active.contains(profile.as_string());
  };
  if (std::ranges::any_of(items_at(service, "profiles"), is_named))
    remove_member(service, "profiles");
}

void require_service(const Json& model, const std::string& name, const std::string& setting) {
  Strings known;
  for (const auto& [service, settings] : members_at(model, "services")) known.push_back(service);
  if (contains(known, name)) return;
  throw UsageError("\"" + setting + "\" names a service that the Compose files do not have. " +
                   "Choose from: " + printable(join(known, ", ")));
}

}  // namespace

std::string Project::keep(const Text& text) {
  if (text.real != text.shown && !text.real.empty()) masks[text.real] = text.shown;
  return text.real;
}

std::string Project::shown(const std::string& text) const {
  const auto found = masks.find(text);
  return found == masks.end() ? text : found->second;
}

Project load(const checkouts::Checkout& checkout, const Strings& files, const std::string& name,
             const std::string& main, const Strings& started, const Environment& env,
             const runtimes::Runtime& runtime) {
  Project project;
  Stage stage(Locations::from(env).state_dir + "/compose");
  const Text folder{checkout.folder, "."};
  Reading reading(project, stage, env.home());
  reading.checkout_folder = folder;
  Reads reads;
  Scope scope(env, {{"COMPOSE_PROJECT_NAME", name}, {"PWD", checkout.folder}}, reads);
  const auto read_dotenv_in = [&](const Text& base) {
    const Text path = located(Text::plain(".env"), base, env.home());
    scope.open(path.shown);
    reading.read_variables(path, scope);
  };

  std::vector<Text> paths;
  for (const std::string& file : files) {
    require_short_path(file);
    const std::string path = absolute_path(file, checkout.folder);
    paths.push_back({path, is_within(path, checkout.root) ? dotted(path, checkout.folder) : path});
  }
  if (files.empty()) {
    read_dotenv_in(folder);
    paths = files_from_dotenv(folder, scope, env.home());
  }
  const Text base = folder_of(paths[0]);
  if (!files.empty() || base.real != folder.real) read_dotenv_in(base);

  Strings copies;
  for (const Text& path : paths) {
    project.named.push_back(path.shown);
    copies.push_back(reading.copy(path, {scope, base}));
  }
  Json& model = project.services.model;
  try {
    model = plain(runtime.resolve_services({name, stage.folder(base), copies}));
  } catch (const Error& error) {
    throw UsageError(without_values(stage.explain(error.what()), reads));
  }
  require_service(model, main, "service");
  for (const std::string& service : started) require_service(model, service, "runServices");
  const std::set<std::string> profiles = active_profiles(scope);
  for (Json* service : children(member(model, "services"))) {
    remove_member(*service, "env_file");
    remove_member(*service, "label_file");
    activate_profiles(*service, profiles);
  }
  for (HostPath& path : stage.restore(model)) project.paths.push_back(std::move(path));
  for (auto& [service, settings] : member(model, "services")->as_object()) {
    inline_dockerfile(service, settings, project, reading);
  }
  require_plain_builds(model);
  change_strings(model, escaped);
  project.services.main = main;
  project.services.started = started;
  project.host_variables = std::move(reads.readers);
  project.file_variables = std::move(reads.files);
  return project;
}

}  // namespace odh::compose
