// An approval of a host command or a flag includes the files that it uses, if an agent can edit
// them.
#include <algorithm>

#include "review/parts.h"
#include "review/scripts.h"

namespace odh::review {
namespace {

/// The names alone in a file of variables, which the engine's client fills in from the host.
void add_passed_variables(Findings& findings, const std::string& content) {
  const std::string clean = compose::clean_text(content);
  for (const std::string_view line : split(clean, '\n')) {
    const std::string name(trim(line));
    if (name.empty() || name.starts_with('#') || name.find('=') != name.npos) continue;
    // Another such line is more likely a stray secret than a name.
    const bool is_name = std::ranges::all_of(
        name, [](unsigned char c) { return std::isupper(c) || std::isdigit(c) || c == '_'; });
    if (is_name || name.ends_with('*') || !findings.plan.variables.host.get(name).empty()) {
      findings.add_variable(name, "runArgs");
    }
  }
}

void pin_flag_file(Findings& findings, const HostPath& path) {
  const ResolvedPath& file = path.resolved;
  if (path.use != HostPath::Use::file || path.writable || file.type != FileType::file ||
      !findings.is_editable(file.real) || path.setting.ends_with(".provider")) {
    return;
  }
  const std::string content = compose::read_resolved(file, path.shown, kLargestFile).value_or("");
  const bool is_profile = path.setting.ends_with(".security_opt") && trim(content).starts_with('{');
  findings.add_file("hostFile", findings.shown(file.real, path.shown), content, is_profile);
  if (path.setting == "runArgs.env-file") add_passed_variables(findings, content);
}

}  // namespace

void examine_host_files(Findings& findings) {
  for (const HostPath& path : std::vector(findings.paths)) pin_flag_file(findings, path);
  for (const Findings::Command& command : findings.commands) {
    add_scripts(findings, command);
  }
}

}  // namespace odh::review
