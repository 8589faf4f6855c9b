// An approval of a host command or a flag includes the files that it uses, if an agent can edit
// them.
#include <algorithm>

#include "review/parts.h"
#include "review/scripts.h"
#include "review/visible.h"

namespace odh::review {
namespace {

constexpr std::size_t kLargestInput = 1 << 20;

/// Adds the names alone in a file of variables, which the engine's client fills in from the host.
/// Returns only the lines that were understood, since a client may find a name in another.
std::string examine_variables(Findings& findings, const std::string& content) {
  const std::string clean = compose::clean_text(content);
  std::string kept;
  for (const std::string_view line : split(clean, '\n')) {
    const std::string name(trim(line));
    if (name.empty() || name.starts_with('#')) continue;
    // Another such line is more likely a stray secret than a name.
    const bool is_name = std::ranges::all_of(
        name, [](unsigned char c) { return std::isupper(c) || std::isdigit(c) || c == '_'; });
    if (name.find('=') != name.npos) {
      kept.append(line) += '\n';
    } else if (is_name || name.ends_with('*') || !findings.plan.variables.host.get(name).empty()) {
      findings.add_variable(name, "runArgs");
      kept += name + '\n';
    }
  }
  return kept;
}

void examine_input(Findings& findings, const std::string& kind, Input& input) {
  input.is_editable = findings.is_editable(input.path.real);
  if (input.is_editable) {
    input.content = findings.read(input.path, input.shown);
  } else if (input.path.type != FileType::file && input.path.type != FileType::missing &&
             input.path.real != "/dev/null") {
    throw UsageError(visible(input.shown) + " is not a regular file. Replace it with one.");
  }
  if (!input.content) return;
  if (input.content->size() > kLargestInput)
    throw UsageError(visible(input.shown) + " is larger than 1 MiB. Shorten it.");
  if (kind == "env-file") {
    input.content = examine_variables(findings, *input.content);
  } else {
    findings.add_file("hostFile", findings.shown(input.path.real, input.shown), *input.content,
                      kind == "seccomp" && trim(*input.content).starts_with('{'));
  }
}

/// An input and a provider are examined as such. A secret or config only ends up in a container.
bool is_plain_flag_file(const HostPath& path) {
  const std::string& setting = path.setting;
  return path.use == HostPath::Use::file && !path.writable &&
         !contains({"runArgs.env-file", "runArgs.label-file"}, setting) &&
         !setting.ends_with(".security_opt") && !setting.ends_with(".provider") &&
         !setting.starts_with("secrets.") && !setting.starts_with("configs.");
}

}  // namespace

void examine_host_files(Findings& findings) {
  for (auto& [key, input] : findings.inputs) examine_input(findings, key.first, input);
  for (const HostPath& path : findings.paths) {
    const ResolvedPath& file = path.resolved;
    if (!is_plain_flag_file(path) || file.type != FileType::file ||
        !findings.is_editable(file.real))
      continue;
    findings.add_file("hostFile", findings.shown(file.real, path.shown),
                      findings.read(file, path.shown).value_or(""), false);
  }
  ScriptBudgets budgets;
  for (const Findings::Command& command : findings.commands) {
    std::size_t at = findings.paths.size();
    add_scripts(findings, command, budgets);
    for (; command.is_provider && at < findings.paths.size(); ++at) {
      const ResolvedPath& file = findings.paths[at].resolved;
      if (file.type != FileType::file || findings.paths[at].writable) continue;
      findings.provider_files.push_back(file.real);
      findings.followed.push_back(file.real);
    }
  }
}

}  // namespace odh::review
