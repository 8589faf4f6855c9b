#include "plugin_tool/project.h"

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/files.h"
#include "base/locations.h"
#include "base/path.h"
#include "base/spawn.h"
#include "plugin_tool/check.h"

namespace odh::plugin_tool {
namespace {

void check_name(const std::string& name) {
  if (name.empty() || name.size() > 64 || name == "auto" || name.starts_with('-') ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw UsageError("a plugin cannot be named \"" + name +
                     "\". Use up to 64 lower-case letters, digits, - and _, and not \"auto\".");
  }
}

void run_cmake(Strings arguments, const Environment& env) {
  const auto cmake = find_program("cmake", env.get("PATH"));
  expect(cmake.has_value(), "cmake is not on the PATH. Install CMake 3.20 or later.");
  arguments.insert(arguments.begin(), *cmake);
  const auto child = spawn({arguments, env.entries(), {-1, 1, 2}});
  expect(wait_for(child) == 0, "the build failed. Fix what it reported above, and build again.");
}

}  // namespace

void create_project(const std::string& kind, const std::string& name, const std::string& language) {
  check_name(name);
  const std::string source = language == "c" ? "plugin.c" : "plugin.cc";
  std::map<std::string, std::string> files;
  for (const std::string& file : Strings{"CMakeLists.txt", "README.md", "gitignore",
                                         join_path(kind, source), join_path(kind, "test.sh")}) {
    const std::string path = Install::current().share_dir() + "/templates/" + file;
    auto text = read_file(path, 1 << 20);
    expect(text.has_value(), path + " is missing. Reinstall odh.");
    boost::replace_all(*text, "@NAME@", name);
    boost::replace_all(*text, "@KIND@", kind);
    boost::replace_all(*text, "@SOURCE@", source);
    boost::replace_all(*text, "@LANGUAGE@", language == "c" ? "C" : "CXX");
    files.emplace(file == "gitignore" ? ".gitignore" : name_of(file), *text);
  }
  expect(file_type(name) == FileType::missing && std::filesystem::create_directory(name),
         "./" + name + " exists already. Choose another name, or remove it.");
  for (const auto& [file, text] : files) replace_file(join_path(name, file), text, 0644);
}

void build_project(const std::string& folder, const Environment& env) {
  if (stamp_of(join_path(folder, "CMakeLists.txt")) == FileStamp()) {
    throw Error(folder + " has no CMakeLists.txt. Name a folder that `odh-plugin new` made.");
  }
  const std::string build = join_path(folder, "build");
  Strings configure = {"-S",
                       folder,
                       "-B",
                       build,
                       "--log-level=NOTICE",
                       "-Dodh-plugin_DIR=" + Install::current().prefix + "/lib/cmake/odh-plugin"};
  if (file_type(build + "/CMakeCache.txt") == FileType::missing) {
    configure.emplace_back("-DCMAKE_BUILD_TYPE=RelWithDebInfo");
    // odh's own build needs Ninja and not make.
    if (find_program("ninja", env.get("PATH"))) configure.emplace_back("-GNinja");
  }
  run_cmake(configure, env);
  run_cmake({"--build", build}, env);
}

}  // namespace odh::plugin_tool
