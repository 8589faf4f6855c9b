// The settings of a Compose file that name a path or a variable of the host.
#include <algorithm>

#include "compose/documents.h"
#include "compose/dotenv.h"
#include "compose/reading.h"

namespace odh::compose {
namespace {

/// A text's value, or "" for anything else.
std::string value_of(const Json* value, const Scope& scope) {
  return value && value->is_string() ? scope.expand(value->as_string()).real : "";
}

bool looks_like_path(const std::string& text) {
  return text.find_first_of("/.~") == 0;
}

/// Gives a value to each variable that has only a name.
void fill_in(Json* variables, const Scope& scope, Project& project) {
  if (variables && variables->is_object()) {
    for (auto& [name, tagged] : variables->as_object()) {
      Json* const value = untagged(tagged);
      if (!value || !value->is_null()) continue;
      if (const auto found = scope.find(Text::plain(name))) *value = escaped(project.keep(*found));
    }
    return;
  }
  for (Json* item : children(variables)) {
    if (!item->is_string()) continue;
    const Text name = scope.expand(item->as_string());
    if (const std::size_t equals = name.real.find('='); equals != std::string::npos) {
      project.keep({name.real.substr(equals + 1), name.shown.substr(name.shown.find('=') + 1)});
      continue;
    }
    if (name.real.empty()) continue;
    if (const auto found = scope.find(name))
      *item = escaped(name.real + "=" + project.keep(*found));
  }
}

}  // namespace

void Reading::tokenise(Json& value, const Place& place, std::size_t start, char stop) {
  if (!value.is_string()) throw UsageError("a path is not text. Put it in quotes.");
  const Text text = place.scope.expand(value.as_string());
  const std::size_t end = std::min(text.real.find(stop, start), text.real.size());
  // If a variable holds what comes before the path, all of it is shown.
  const std::size_t from = text.shown.starts_with(text.real.substr(0, start)) ? start : 0;
  const Text path{text.real.substr(start, end - start),
                  text.shown.substr(from, text.shown.find(stop, from) - from)};
  const std::string token = stage_.token(located(path, place.base, home_), path.real);
  value = escaped(text.real.substr(0, start) + token + text.real.substr(end));
}

void Reading::rewrite_volume(Json& volume, const Place& place) {
  if (const std::string text = value_of(&volume, place.scope); !text.empty()) {
    if (looks_like_path(text) && text.find(':') != text.npos) tokenise(volume, place, 0, ':');
  } else if (Json* const source = member(volume, "source")) {
    if (value_of(member(volume, "type"), place.scope) == "bind") tokenise(*source, place);
  }
}

void Reading::rewrite_build(Json& build, const Place& place) {
  const auto after_name = [&](const Json& item) {
    return value_of(&item, place.scope).find('=') + 1;
  };
  const auto rewrite_context = [&](Json& value, std::size_t start) {
    constexpr std::string_view kLayout = "oci-layout://";
    const std::string text = value_of(&value, place.scope).substr(start);
    if (text.starts_with(kLayout)) return tokenise(value, place, start + kLayout.size(), ':');
    if (!is_remote_context(text)) tokenise(value, place, start);
  };
  if (build.is_string()) return rewrite_context(build, 0);
  if (Json* const context = member(build, "context")) rewrite_context(*context, 0);
  Json* const others = member(build, "additional_contexts");
  for (Json* other : children(others)) {
    rewrite_context(*other, others->is_array() ? after_name(*other) : 0);
  }
  Json* const keys = member(build, "ssh");
  for (Json* key : children(keys)) {
    const std::size_t start = keys->is_array() ? after_name(*key) : 0;
    const bool has_path = keys->is_array() ? start > 0 : !value_of(key, place.scope).empty();
    if (has_path) tokenise(*key, place, start);
  }
  for (const auto& [setting, field] : {std::pair{"cache_from", "src="}, {"cache_to", "dest="}}) {
    for (Json* cache : children(member(build, setting))) {
      const std::size_t at = to_lower(value_of(cache, place.scope)).rfind(field);
      if (at != std::string::npos) tokenise(*cache, place, at + std::string(field).size(), ',');
    }
  }
  fill_in(member(build, "args"), place.scope, project_);
}

void Reading::rewrite_variable_files(Json* files, const Place& place) {
  if (!files) return;
  Scope scope = place.scope;
  scope.open("");
  for (Json* entry : files->is_array() ? children(files) : std::vector{files}) {
    Json* const written = entry->is_object() ? member(*entry, "path") : entry;
    if (!written) throw UsageError("an env_file has no path. Give it one.");
    const Text path = locate(*written, place);
    scope.reader = path.shown;
    const bool raw = value_of(member(*entry, "format"), place.scope) == "raw";
    const auto text = read(path, HostPath::Use::read, "env_file");
    try {
      // Compose knows whether a missing one is needed.
      *written =
          escaped(text ? stage_.file(path, to_dotenv(read_dotenv(clean_text(*text), raw, scope)))
                       : stage_.token(path));
    } catch (const UsageError& error) {
      throw UsageError(printable(path.shown) + ", " + error.what());
    }
    if (raw) remove_member(*entry, "format");
  }
}

void Reading::rewrite_service(Json& service, const Place& place) {
  remove_member(service, "develop");  // Only `compose watch` acts on it.
  for (Json* volume : children(member(service, "volumes"))) rewrite_volume(*volume, place);
  if (Json* const build = member(service, "build")) rewrite_build(*build, place);
  fill_in(member(service, "environment"), place.scope, project_);
  rewrite_variable_files(member(service, "env_file"), place);
  rewrite_variable_files(member(service, "label_file"), place);
  for (Json* option : children(member(service, "security_opt"))) {
    const std::string text = value_of(option, place.scope);
    if (names_seccomp_profile(text)) tokenise(*option, place, kSeccompValue);
  }
  Json* const provider = member(service, "provider");
  Json* const program = provider ? member(*provider, "type") : nullptr;
  if (value_of(program, place.scope).find('/') != std::string::npos) {
    tokenise(*program, {place.scope, checkout_folder});
  }
}

void Reading::rewrite_resources(Json& document, const Place& place) {
  for (Json* volume : children(member(document, "volumes"))) {
    Json* const options = member(*volume, "driver_opts");
    Json* const device = options ? member(*options, "device") : nullptr;
    if (looks_like_path(value_of(device, place.scope))) tokenise(*device, place);
  }
  for (const char* kind : {"secrets", "configs"}) {
    for (Json* item : children(member(document, kind))) {
      if (Json* const file = member(*item, "file")) tokenise(*file, place);
      Json* const variable = member(*item, "environment");
      if (!variable || !variable->is_string()) continue;
      // Under its own name, a variable from .env could steer Compose itself.
      runtimes::Variables& env = project_.services.env;
      const std::string name = "ODH_SECRET_" + std::to_string(env.size());
      const auto value = place.scope.find(place.scope.expand(variable->as_string()));
      env[name] = value ? value->real : "";
      *variable = name;
    }
  }
}

}  // namespace odh::compose
