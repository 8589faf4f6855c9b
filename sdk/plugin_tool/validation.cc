#include "plugin_tool/validation.h"

#include <odh/plugin.h>

#include "plugin_tool/isolated.h"
#include "plugin_tool/linkage.h"

namespace odh::plugin_tool {
namespace {

using enum Finding::Status;

constexpr const char* kFlags =
    "Link it with odh_add_plugin, or with `pkg-config --cflags --libs odh-plugin`.";

Finding check_loading(const plugin_host::Inspection& about) {
  if (!about.problem.empty()) return {"loads", failed, about.problem, about.fix};
  if (about.interfaces.empty()) {
    return {"loads", failed, "it offers no interface that this odh knows",
            "Have query return the table of one. Its id is not terminated: compare by size."};
  }
  return {"loads", ok,
          about.name + " " + about.version + " offers " + join(about.interfaces, ", ")};
}

Finding check_exports(Strings exports) {
  std::erase(exports, ODH_PLUGIN_ENTRY_NAME);
  if (exports.empty()) return {"exports", ok, "it exports " ODH_PLUGIN_ENTRY_NAME " alone"};
  return {"exports", failed,
          "it exports " + std::to_string(exports.size()) +
              " more than its entry function, such as " + exports.front(),
          kFlags};
}

Finding check_linking(const Linkage& linkage) {
  for (const std::string_view folder : split(linkage.run_path, ':')) {
    if (folder.starts_with('/')) continue;
    return {"linking", failed,
            "its run path has " + std::string(folder) + ", which is not absolute",
            "odh loads a copy of the file, so link libraries statically or by an absolute path."};
  }
  if (linkage.hardened) return {"linking", ok, "it was linked with " + linkage.hardening};
  return {"linking", warning, "it was not linked with " + linkage.hardening, kFlags};
}

}  // namespace

Findings validate(const Candidate& plugin) {
  Findings findings = {check_loading(plugin.about)};
  if (!cli::none_failed(findings)) return findings;
  const Linkage linkage = read_linkage(plugin.bytes);
  findings.push_back(check_exports(linkage.exports));
  findings.push_back(check_linking(linkage));
  run_isolated(descriptor_checks(), plugin, findings);
  return findings;
}

}  // namespace odh::plugin_tool
