// Every argument for the engine needs approval. This also finds what the known ones mean.
#include "review/flags.h"
#include "review/parts.h"

namespace odh::review {
namespace {

using Use = HostPath::Use;

/// The value from its first `mark` on.
Text after(const Text& value, char mark) {
  return {value.real.substr(value.real.find(mark) + 1), value.shown};
}

bool is_on(const Flag& flag) {
  return !flag.has_value || !contains({"false", "f", "0"}, to_lower(flag.value.real));
}

void examine_volume(Findings& findings, const Flag& flag, const std::string& setting) {
  const auto fields = split(flag.value.real, ':');
  if (fields.size() < 2 || fields[0].find_first_of("/.") != 0) return;
  devcontainer::Mount mount{"bind", std::string(fields[0]), std::string(fields[1])};
  for (const std::string_view option : split(fields.size() > 2 ? fields[2] : "", ',')) {
    mount.options.emplace_back(option);
  }
  examine_mount(findings, mount, flag.written, setting);
  examine_volume_options(findings, flag.value, setting);
}

void examine_paths_in(Findings& findings, const Flag& flag, const std::string& setting) {
  const std::string& name = flag.name;
  const Text value{flag.value.real, flag.written};
  if (name == "volume") {
    examine_volume(findings, flag, setting);
  } else if (name == "mount") {
    examine_mount(findings, devcontainer::parse_mount(value.real), flag.written, setting);
  } else if (name == "device") {
    if (value.real.starts_with('/')) {
      findings.look(Use::mount, {value.real.substr(0, value.real.find(':')), value.shown}, setting);
    }
  } else if (name.empty()) {
    // What Podman's --rootfs takes.
    if (value.real.starts_with('/')) findings.look(Use::mount, value, setting, true);
  } else if (name == "build-context") {
    Text path = after(value, '=');
    path.real = compose::replace_all(path.real, "oci-layout://", "");
    if (path.real.find("://") == std::string::npos) findings.look(Use::context, path, setting);
  } else if (name == "ssh") {
    if (value.real.find('=') == std::string::npos) return;
    const Text keys = after(value, '=');
    for (const std::string_view key : split(keys.real, ',')) {
      findings.look(Use::file, {std::string(key), value.shown}, setting);
    }
  } else if (contains({"secret", "cache-from", "cache-to", "output"}, name) &&
             value.real.find('=') != std::string::npos) {
    examine_fields(findings, value, setting);
  } else if (contains({"cidfile", "iidfile", "pidfile", "conmon-pidfile", "metadata-file",
                       "logfile", "output"},
                      name)) {
    findings.look(Use::file, value, setting, true);
  } else if (name.ends_with("file") || name.ends_with("-dir") ||
             contains({"init-path", "seccomp-profile", "signature-policy", "module"}, name) ||
             (name == "runtime" && value.real.find('/') != std::string::npos)) {
    findings.look(Use::file, value, setting + "." + name);
  }
}

void examine_flag(Findings& findings, const Flag& flag, const std::string& setting) {
  const std::string& name = flag.name;
  if (name == "privileged" && is_on(flag)) findings.add("privileged", "true");
  if (name == "use-api-socket" && is_on(flag)) findings.add("engineSocket", "true");
  if (name == "env-host" && is_on(flag)) findings.add_variable("*", setting);
  if (!flag.has_value) return;
  const Text value{flag.value.real, findings.settle(flag.value.shown).shown};
  if (name == "cap-add") {
    for (const std::string_view capability : split(value.shown, ',')) {
      findings.add_capability(std::string(capability));
    }
  } else if (name == "security-opt") {
    examine_security_option(findings, value, setting);
  } else if (contains({"env", "build-arg"}, name)) {
    if (value.real.find('=') == std::string::npos) findings.add_variable(flag.value.shown, setting);
  } else if (contains({"network", "pid", "ipc", "uts", "userns", "cgroupns"}, name)) {
    if (contains({"host", "name=host"}, to_lower(value.real))) findings.add("hostNamespace", name);
  } else {
    examine_paths_in(findings, flag, setting);
  }
}

}  // namespace

void examine_arguments(Findings& findings, const std::string& setting, const Json& written) {
  std::vector<Text> words;
  for (const Json& word : written.is_array() ? written.as_array() : Json::Array{written}) {
    words.push_back(findings.expand(canonical(word)));
  }
  const Flags parsed = parse_flags(words, setting != "runArgs");
  for (const Flag& flag : parsed.flags) {
    findings.add(setting, flag.written);
    examine_flag(findings, flag, setting);
  }
  if (parsed.order_matters && words.size() > 1) findings.add(setting + ".order", written.dump());
}

}  // namespace odh::review
