#pragma once

#include "base/environment.h"
#include "base/json.h"
#include "base/spawn.h"
#include "plugin_tool/candidate.h"

namespace odh::plugin_tool {

/// A throwaway user of the real odh, who has one sandbox plugin installed and one workspace.
/// ~/bin is on their PATH, and if odh asks, connections to 127.0.0.1 are approved.
class Rig {
 public:
  Rig(const Candidate& plugin, const Environment& caller);
  Rig(const Rig&) = delete;

  const std::string& home() const { return home_; }
  const std::string& workspace() const { return workspace_; }

  /// Makes a file and its folders, and returns its path. A relative one is in the workspace.
  std::string write(const std::string& path, std::string_view content, unsigned mode = 0600) const;

  /// The plugin's probe, as `odh plugins --json` gives it.
  Json probe() const;

  /// `odh run -- ARGV` with the plugin, under this `sandbox` section. Whatever the plugin does not
  /// claim is accepted. Throws Error if the command did not run.
  Captured run(const Strings& argv, Json::Object sandbox = {}, std::string_view input = {}) const;

  /// The same with no sandbox.
  Captured run_outside(const Strings& argv, std::string_view input = {}) const;

 private:
  struct TempFolder {
    TempFolder();
    ~TempFolder();
    std::string path;
  };

  Captured odh(Strings arguments, Json::Object sandbox, std::string_view input) const;

  const Candidate& plugin_;
  TempFolder root_;
  std::string home_, workspace_;
  Environment env_;
};

}  // namespace odh::plugin_tool
