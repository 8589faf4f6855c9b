#include "compose/reading.h"

#include <algorithm>

#include "base/path.h"
#include "compose/documents.h"
#include "compose/dotenv.h"

namespace odh::compose {
namespace {

constexpr std::size_t kLargestFile = 512 << 10;
constexpr int kMostCopies = 200;

/// One value, or a list of them.
std::vector<Json*> each(Json* value) {
  if (!value || value->is_null()) return {};
  return value->is_array() ? children(value) : std::vector{value};
}

/// A service, and those of the same file that it extends.
Json services_for(Json& document, std::string name, const Scope& scope) {
  Json kept = Json::Object{};
  Json* const services = member(document, "services");
  while (Json* const service = services && !kept.find(name) ? member(*services, name) : nullptr) {
    put(kept, name, *service);
    Json* const extends = member(*service, "extends");
    if (!extends || member(*extends, "file")) break;
    name = scope.expand(extends->is_string() ? extends->as_string() : text_at(*extends, "service"))
               .real;
  }
  return Json::Object{{"services", kept}};
}

}  // namespace

std::optional<std::string> Reading::read(const Text& path, HostPath::Use use,
                                         const std::string& setting) {
  const ResolvedPath resolved = resolve_path(path.real);
  if (resolved.real == "/dev/null") return "";
  if (!contents_.contains(resolved.real)) {
    contents_[resolved.real] = read_resolved(resolved, path.shown, kLargestFile);
  }
  const std::optional<std::string>& content = contents_[resolved.real];
  if (!content) return content;
  bytes_.spend(content->size());
  project_.paths.push_back({use, path.shown, resolved, setting});
  return content;
}

bool Reading::read_variables(const Text& path, Scope& scope) {
  // A Python environment may have this name.
  if (resolve_path(path.real).type == FileType::folder) return false;
  const auto text = read(path, HostPath::Use::read, ".env");
  try {
    if (text) read_dotenv(clean_text(*text), false, scope);
  } catch (const UsageError& error) {
    throw UsageError(printable(path.shown) + ", " + error.what());
  }
  return text.has_value();
}

Text Reading::locate(const Json& written, const Place& place) const {
  if (!written.is_string()) throw UsageError("a path is not text. Put it in quotes.");
  return located(place.scope.expand(written.as_string()), place.base, home_);
}

Text Reading::locate_compose_file(const Json& written, const Place& place) const {
  const Text name = place.scope.expand(written.is_string() ? written.as_string() : "");
  if (name.real.find("://") != std::string::npos || is_remote_context(name.real)) {
    throw UsageError(printable(name.shown) +
                     " is remote, so it could change after a review, and odh does not fetch it. "
                     "Copy the file into the repository.");
  }
  return locate(written, place);
}

Json Reading::included(Json& entry, const Place& place) {
  std::vector<Text> files;
  for (const Json* path : each(entry.is_object() ? member(entry, "path") : &entry)) {
    files.push_back(locate_compose_file(*path, place));
  }
  if (files.empty()) throw UsageError("an include has no path. Give it one.");
  const Json* const folder = member(entry, "project_directory");
  const Text base = folder ? locate(*folder, place) : folder_of(files[0]);

  Scope scope = place.scope;
  std::vector<Text> named;
  for (const Json* path : each(member(entry, "env_file"))) named.push_back(locate(*path, place));
  const Text usual = located(Text::plain(".env"), base, home_);
  scope.open(named.empty() ? usual.shown : named.back().shown);
  if (named.empty()) read_variables(usual, scope);
  for (const Text& path : named) {
    if (!read_variables(path, scope)) {
      throw UsageError("the env_file " + printable(path.shown) + " is missing. Create it.");
    }
  }
  Strings copies;
  for (const Text& file : files) copies.push_back(escaped(copy(file, {scope, base})));
  return Json::Object{{"path", copies}, {"project_directory", escaped(stage_.folder(base))}};
}

void Reading::rewrite_extends(Json& service, const Place& place) {
  Json* const extends = member(service, "extends");
  const Json* const file = extends ? member(*extends, "file") : nullptr;
  if (!file) return;
  const Text path = locate_compose_file(*file, place);
  const std::string name = text_at(*extends, "service");
  if (name.empty()) throw UsageError("an extends names no service. Name one.");
  const std::string staged =
      copy(path, {place.scope, folder_of(path)}, place.scope.expand(name).real);
  *extends = Json::Object{{"file", escaped(staged)}, {"service", name}};
}

void Reading::rewrite_document(Json& document, const Place& place) {
  remove_member(document, "name");
  remove_member(document, "version");
  for (const auto& [key, value] : document.as_object()) {
    // A later Compose might read files for it.
    if (!key.starts_with("x-") &&
        !contains({"services", "include", "networks", "volumes", "secrets", "configs", "models"},
                  key)) {
      throw UsageError("odh does not know the section \"" + printable(key) +
                       "\". Remove it, or start its name with x-.");
    }
  }
  if (Json* const includes = member(document, "include")) {
    Json::Array entries;
    for (Json* entry : each(includes)) entries.push_back(included(*entry, place));
    *includes = entries;
  }
  for (Json* service : children(member(document, "services"))) {
    services_.spend(1);
    rewrite_extends(*service, place);
    rewrite_service(*service, place);
  }
  rewrite_resources(document, place);
  change_strings(document, [&](const std::string& written) {
    return escaped(project_.keep(place.scope.expand(written)));
  });
}

std::string Reading::copy(const Text& path, const Place& place, const std::string& only) {
  const std::string name = printable(path.shown), identity = path.real + '\0' + only;
  if (contains(open_, identity) || ++copies_ > kMostCopies) {
    throw UsageError(name + " is included or extended in a circle, or more than " +
                     std::to_string(kMostCopies) + " files are. Use fewer.");
  }
  const auto content = read(path, HostPath::Use::read, "dockerComposeFile");
  if (!content) throw UsageError("the Compose file " + name + " is missing. Correct its path.");
  const std::string text = clean_text(*content);
  Json::Array documents = parse_documents(text, path.shown);
  project_.files.push_back({path.shown, text});

  open_.push_back(identity);
  try {
    for (Json& document : documents) {
      if (!only.empty()) document = services_for(document, only, place.scope);
      rewrite_document(document, place);
    }
  } catch (const UsageError& error) {
    throw UsageError(name + ": " + error.what());
  }
  open_.pop_back();
  return stage_.file(path, to_yaml(documents));
}

}  // namespace odh::compose
