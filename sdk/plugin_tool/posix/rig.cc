#include "plugin_tool/posix/rig.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/files.h"
#include "base/path.h"
#include "plugin_tool/check.h"

namespace odh::plugin_tool {

namespace fs = std::filesystem;

Rig::TempFolder::TempFolder() : path(fs::canonical(fs::temp_directory_path()) / "odh-XXXXXX") {
  if (::mkdtemp(path.data()) == nullptr) throw_errno("cannot create " + path);
}

Rig::TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

Rig::Rig(const Candidate& plugin, const Environment& caller)
    : plugin_(plugin), home_(root_.path + "/home"), workspace_(home_ + "/project") {
  env_.set("HOME", home_);
  env_.set("PATH", caller.get("PATH") + ":" + home_ + "/bin");
  env_.set("LANG", "C.UTF-8");
  make_folders(workspace_);
  const std::string file = "/" + plugin.about.name + ".so";
  // A second copy of a built-in plugin would be a duplicate.
  if (read_file(Install::current().plugin_dir() + file, 256 << 20) != plugin.bytes) {
    write(Locations::from(env_).drop_in_dir() + file, plugin.bytes);
  }
}

std::string Rig::write(const std::string& path, std::string_view content, unsigned mode) const {
  std::string whole = absolute_path(path, workspace_);
  make_folders(std::string(parent_of(whole)));
  replace_file(whole, content, mode);
  return whole;
}

Captured Rig::run_outside(const Strings& argv, std::string_view input) const {
  Strings whole = {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", workspace_};
  whole.insert(whole.end(), argv.begin(), argv.end());
  Captured result = run_captured(whole, env_.entries(), 60'000, input);
  expect(!result.timed_out, "`" + join(argv, " ") + "` did not end within a minute");
  return result;
}

Captured Rig::odh(Strings arguments, Json::Object sandbox, std::string_view input) const {
  sandbox.emplace_back("accept_unenforced", Strings{"*"});
  const Json::Object settings = {{plugin_.about.name, parse_json(plugin_.settings)},
                                 {"rules", Json::Object{{"allow", Strings{"127.0.0.1"}}}}};
  const Json config = Json::Object{{"sandbox", std::move(sandbox)},
                                   {"plugins", Json::Object{{"approval", Strings{"rules"}}}},
                                   {"plugin", settings}};
  write(Locations::from(env_).config_dir + "/odh.json", config.dump());
  arguments.insert(arguments.begin(), Install::current().bin_dir() + "/odh");
  return run_outside(arguments, input);
}

Json Rig::probe() const {
  const Captured listed = odh({"plugins", "--json"}, {}, {});
  expect(listed.status == 0,
         "`odh plugins` ended with status " + std::to_string(listed.status) + ". " + listed.err);
  const Json files = parse_json(listed.out);
  Json probe;
  for (const Json& file : files.as_array()) {
    if (file.at("name").as_string() != plugin_.about.name) continue;
    expect(file.at("state").as_string() == "ok", file.at("problem").as_string());
    probe = file.at("probe");
  }
  return probe;
}

Captured Rig::run(const Strings& argv, Json::Object sandbox, std::string_view input) const {
  Strings arguments = {"run", "--backend", plugin_.about.name, "--workspace", workspace_, "--"};
  arguments.insert(arguments.end(), argv.begin(), argv.end());
  Captured result = odh(std::move(arguments), std::move(sandbox), input);
  expect(result.status != 125, "the sandbox could not be set up: " + result.err);
  return result;
}

}  // namespace odh::plugin_tool
