// The host paths in mounts.
#include <algorithm>

#include "base/path.h"
#include "review/parts.h"
#include "review/visible.h"

namespace odh::review {
namespace {

/// The real path of a source that the engine gets as it is written.
std::string look_at_source(Findings& findings, const Text& source, const std::string& setting,
                           bool writable, const std::string& target) {
  const std::size_t first = findings.paths.size();
  findings.look(HostPath::Use::mount, source, setting, writable, target);
  if (findings.paths[first].resolved.real != findings.paths.back().resolved.real) {
    throw UsageError(
        visible(setting + ": " + source.shown) +
        " has \"..\" after a link, which engines read in two ways. Name the path itself.");
  }
  // The folder before a ".." could become a link.
  const std::string whole = anchored(source.real, findings.plan.checkout.folder) + "/";
  std::string reached;
  for (std::size_t at = 1, done = 0; (at = whole.find("/../", at)) != whole.npos; done = at++) {
    reached = resolve_path(reached + whole.substr(done, at - done)).real;
    findings.followed.push_back(reached);
  }
  return findings.paths.back().resolved.real;
}

/// What follows `start` in the last option that has it.
std::string option_after(const devcontainer::Mount& mount, const std::string& start) {
  std::string value;
  for (const std::string& option : mount.options) {
    if (option.starts_with(start)) value = option.substr(start.size());
  }
  return value;
}

/// The real path that a volume's driver shows, or "". The engine takes a relative one from the
/// root.
std::string examine_driver(Findings& findings, const devcontainer::Mount& mount, bool writable,
                           const std::string& written, const std::string& setting) {
  const std::string device = option_after(mount, "volume-opt=device=");
  const std::string options = option_after(mount, "volume-opt=o=");
  std::string upper = examine_volume_options(findings, {options, written}, setting);
  const std::string path = anchored(device, "/");
  const bool binds = options.find("bind") != options.npos;
  // Another device may be a word, such as "tmpfs", or on a server.
  if (device.empty() ||
      !(binds || device.find_first_of("/.") == 0 || file_type(path) != FileType::missing)) {
    return upper;
  }
  // The volume outlives this mount, and another can be writable.
  const std::string real = look_at_source(findings, {path, written}, setting, true, mount.target);
  const std::string part = option_after(mount, "volume-subpath=") + option_after(mount, "subpath=");
  if (!binds) return upper;
  return part.empty() ? real
                      : look_at_source(findings, {real + "/" + part, written}, setting, writable,
                                       mount.target);
}

}  // namespace

std::string mount_text(const Json& written) {
  if (!written.is_object()) return canonical(written);
  const devcontainer::Mount mount = devcontainer::parse_mount(written);
  const std::string fields = mount.type + mount.source + mount.target;
  if (fields.find_first_of(",\"") != fields.npos) return canonical(written);
  return (mount.source.empty() ? "" : "source=" + mount.source + ",") + "target=" + mount.target +
         ",type=" + mount.type;
}

void examine_mount(Findings& findings, const devcontainer::Mount& mount, const std::string& written,
                   const std::string& setting) {
  runtimes::Mount seen{mount.type, "", absolute_path(mount.target, "/"), mount.options};
  const bool writable = !checkouts::is_read_only(seen), is_flag = setting == "runArgs";
  if (!mount.source.empty() &&
      (mount.type == "bind" || mount.source.find('/') != std::string::npos)) {
    // Podman's type=glob mounts whatever matches.
    std::string source = mount.source;
    if (mount.type == "glob") source.erase(source.rfind('/', source.find_first_of("*?[")) + 1);
    if (is_flag) {
      seen.source = look_at_source(findings, {source, written}, setting, writable, mount.target);
      if (mount.target.empty()) seen.target = absolute_path(source, "/");
    } else {
      findings.look(HostPath::Use::mount, {source, written}, setting, writable, mount.target);
    }
  }
  const std::string driven = examine_driver(findings, mount, writable, written, setting);
  // A later layer may have replaced it.
  const auto is_this = [&](const runtimes::Mount& planned) {
    return planned.target == seen.target && planned.options == mount.options;
  };
  if (!is_flag && (driven.empty() || std::ranges::none_of(findings.plan.mounts, is_this))) return;
  seen.options = writable ? Strings{} : Strings{"readonly"};
  if (!driven.empty()) seen.source = driven;
  if (!seen.source.empty()) seen.type = "bind";
  findings.written_mounts.push_back(std::move(seen));
}

std::string examine_volume_options(Findings& findings, const Text& options,
                                   const std::string& setting) {
  std::string upper;
  for (const std::string_view field : split(options.real, ',')) {
    const std::size_t equals = std::min(field.find('='), field.size() - 1);
    const std::string_view name = field.substr(0, equals), value = field.substr(equals + 1);
    if (!contains({"lowerdir", "lowerdir+", "datadir+", "upperdir", "workdir"}, name)) continue;
    if (value.find_first_of("\\\"") != value.npos) {
      throw UsageError(visible(setting) +
                       ": an overlay's folder has a backslash or a quote. Rename it.");
    }
    for (const std::string_view path :
         name == "lowerdir" ? split(value, ':') : std::vector{value}) {
      const std::string real =
          look_at_source(findings, {anchored(path, "/"), options.shown}, setting, true, "");
      if (name == "upperdir") upper = real;
    }
  }
  return upper;
}

}  // namespace odh::review
