// The host paths in mounts and in options.
#include <algorithm>

#include "review/parts.h"

namespace odh::review {

void examine_mount(Findings& findings, const devcontainer::Mount& mount, const std::string& written,
                   const std::string& setting) {
  bool writable = true;
  for (const std::string& option : mount.options) {
    const std::string name = option.substr(0, option.find('='));
    if (contains({"readonly", "ro", "rw"}, name)) {
      writable = !contains({"readonly", "readonly=true", "readonly=1", "ro", "ro=true"}, option);
    } else if (name == "volume-opt") {
      examine_volume_options(findings, {option, written}, setting);
    }
  }
  if (mount.source.empty() ||
      (mount.type != "bind" && mount.source.find('/') == std::string::npos)) {
    return;
  }
  // Podman's type=glob mounts whatever matches.
  std::string source = mount.source;
  if (mount.type == "glob") source.erase(source.rfind('/', source.find_first_of("*?[")) + 1);
  findings.look(HostPath::Use::mount, {source, written}, setting, writable, mount.target);
}

void examine_volume_options(Findings& findings, const Text& options, const std::string& setting) {
  std::string text = options.real;
  std::ranges::replace(text, '"', ',');
  for (const std::string_view field : split(text, ',')) {
    for (const std::string_view name : {"device=", "lowerdir=", "upperdir=", "workdir="}) {
      const std::size_t at = field.find(name);
      // ":/export" is on a server.
      if (at == field.npos || field.substr(at + name.size()).starts_with(':')) continue;
      for (const std::string_view path : split(field.substr(at + name.size()), ':')) {
        // The engine takes a relative one from the root.
        const std::string absolute = "/" + std::string(path);
        if (path.starts_with('/') || path.starts_with('.') ||
            file_type(absolute) != FileType::missing) {
          findings.look(HostPath::Use::mount, {absolute, options.shown}, setting, true);
        }
        if (name == "device=") break;
      }
    }
  }
}

void examine_fields(Findings& findings, const Text& fields, const std::string& setting) {
  std::string text = fields.real;
  std::erase(text, '"');
  std::string id;
  bool has_source = false;
  for (const std::string_view field : split(text, ',')) {
    const std::size_t equals = field.find('=');
    if (equals == field.npos) continue;
    const std::string name = to_lower(trim(field.substr(0, equals)));
    const std::string value(field.substr(equals + 1));
    const bool is_variable = name == "env" || (name == "src" && text.find("type=env") != text.npos);
    if (name == "id") id = value;
    if (is_variable) {
      findings.add_variable(fields.shown.find(value) == text.npos ? fields.shown : value, setting);
    } else if (contains({"src", "source", "dest"}, name)) {
      findings.look(HostPath::Use::file, {value, fields.shown}, setting, name == "dest");
    } else {
      continue;
    }
    has_source = true;
  }
  // A secret with only an id is the variable of that name, or else the file.
  if (!has_source && !id.empty()) {
    findings.add_variable(fields.shown.find(id) == text.npos ? fields.shown : id, setting);
    findings.look(HostPath::Use::file, {id, fields.shown}, setting);
  }
}

void examine_security_option(Findings& findings, const Text& option, const std::string& setting) {
  // Engines take a colon for the first equals sign.
  std::string usual = option.shown;
  const std::size_t mark = usual.find_first_of("=:$");
  if (mark != usual.npos && usual[mark] == ':') usual[mark] = '=';
  findings.add("securityOpt", usual);
  constexpr std::size_t kValue = std::string_view("seccomp=").size();
  if (option.real.starts_with("seccomp") && option.real.size() > kValue &&
      !contains({"unconfined", "builtin"}, option.real.substr(kValue))) {
    findings.look(HostPath::Use::file, {option.real.substr(kValue), option.shown},
                  setting + ".security_opt");
  }
}

}  // namespace odh::review
