#include "environments/starter.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/write_error.h"
#include "environments/projects.h"

namespace odh::environments {
namespace {

/// These images have a user other than root, so that what a container makes stays the user's.
constexpr std::string_view kImages = "mcr.microsoft.com/devcontainers/";

/// The first that fits counts. Projects in many languages have a package.json, so that comes late.
/// A sign that starts with a dot is the end of a name.
constexpr struct {
  std::string_view signs, image;
} kLanguages[] = {
    {"Cargo.toml", "rust:1"},
    {"go.mod go.work", "go:1"},
    {"pyproject.toml requirements.txt setup.py Pipfile", "python:3"},
    {"pom.xml build.gradle build.gradle.kts", "java:21"},
    {".csproj .fsproj .sln .slnx", "dotnet:latest"},
    {"Gemfile", "ruby:3"},
    {"composer.json", "php:8"},
    {"CMakeLists.txt meson.build configure.ac", "cpp:debian"},
    {"tsconfig.json", "typescript-node:22"},
    {"package.json", "javascript-node:22"},
};

std::string_view image_for(const std::vector<FolderEntry>& entries) {
  for (const auto& language : kLanguages) {
    for (const std::string_view sign : split(language.signs, ' ')) {
      for (const FolderEntry& entry : entries) {
        if (sign.starts_with('.') ? entry.name.ends_with(sign) : entry.name == sign)
          return language.image;
      }
    }
  }
  return "base:debian";
}

}  // namespace

Starter starter_for(const std::string& folder) {
  // "${" in a name would be read as a variable.
  std::string name = printable(name_of(folder));
  std::erase(name, '$');
  const Json config = Json::Object{
      {"name", name}, {"image", std::string(kImages).append(image_for(list_folder(folder)))}};
  return {folder + "/.devcontainer/devcontainer.json", config.pretty()};
}

Starter write_starter(const std::string& folder) {
  if (has_devcontainer(folder))
    throw Error(printable(folder) + " already has a devcontainer config, which is left as it is");
  if (resolve_path(folder).real != folder)
    throw Error(printable(folder) + " now leads elsewhere. Add the project again.");
  Starter starter = starter_for(folder);
  const std::string failure = "cannot write " + printable(starter.path);
  constexpr int kFolder = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  const Fd top(check(::open(folder.c_str(), kFolder), failure));
  if (::mkdirat(top.get(), ".devcontainer", 0777) < 0 && errno != EEXIST) throw_errno(failure);
  const Fd inner(::openat(top.get(), ".devcontainer", kFolder));
  if (!inner) throw Error(failure + ": .devcontainer is a link or a file. Move it away.");
  constexpr int kNew = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  const Fd file(check(::openat(inner.get(), "devcontainer.json", kNew, 0666), failure));
  try {
    write_all(file.get(), starter.text);
  } catch (const SystemError& error) {
    ::unlinkat(inner.get(), "devcontainer.json", 0);
    throw_write_error("cannot write", printable(starter.path), error.code());
  }
  return starter;
}

}  // namespace odh::environments
