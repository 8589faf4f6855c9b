// Every argument for the engine needs approval. This also finds what the known ones mean.
#include <algorithm>

#include "plans/flags.h"
#include "review/parts.h"

namespace odh::review {
namespace {

using plans::Flag;
using Use = HostPath::Use;

/// The value from its first `mark` on.
Text after(const Text& value, char mark) {
  return {value.real.substr(value.real.find(mark) + 1), value.shown};
}

bool is_on(const Flag& flag) {
  return !flag.has_value || !contains({"false", "f", "0"}, to_lower(flag.value.real));
}

/// Without the quotes and blanks that a client's reading of CSV takes away.
Strings fields_in(std::string value) {
  std::erase_if(value, [](unsigned char c) { return c == '"' || c <= ' ' || c > '~'; });
  const auto fields = split(value, ',');
  return {fields.begin(), fields.end()};
}

bool names_the_host(const std::string& value) {
  return std::ranges::any_of(fields_in(to_lower(value)), [](const std::string& field) {
    // Podman's ns:PATH joins whichever namespace is there.
    return contains({"host", "name=host", "ns"}, field.substr(0, field.find(':')));
  });
}

void examine_volume(Findings& findings, const Flag& flag, const std::string& setting) {
  const auto fields = split(flag.value.real, ':');
  if (fields.empty()) return;
  devcontainer::Mount mount{"volume", "", std::string(fields[fields.size() > 1])};
  if (fields.size() > 1 && fields[0].find_first_of("/.") == 0) {
    mount = {"bind", std::string(fields[0]), mount.target};
  }
  // All that follows the target, as an option may have colons of its own.
  const std::string options = fields.size() > 2 ? fields[2].data() : "";
  for (const std::string_view option : split(options, ',')) {
    // Podman's overlay leaves its source as it is.
    mount.options.emplace_back(option == "O" ? "ro" : option);
  }
  mount.options.push_back("volume-opt=o=" + options);
  examine_mount(findings, mount, flag.written, setting);
}

void examine_paths_in(Findings& findings, const Flag& flag, const std::string& setting) {
  const std::string& name = flag.name;
  const Text value{flag.value.real, flag.written};
  if (name == "volume") {
    examine_volume(findings, flag, setting);
  } else if (name == "mount") {
    examine_mount(findings, devcontainer::parse_mount(value.real), flag.written, setting);
  } else if (name == "tmpfs") {
    examine_mount(findings, {name, "", value.real.substr(0, value.real.find(':'))}, flag.written,
                  setting);
  } else if (setting == "runArgs" && contains({"env-file", "label-file"}, name)) {
    findings.inputs[{name, value.real}] = {value.shown,
                                           findings.look(Use::file, value, setting + "." + name)};
  } else if (name == "device") {
    if (value.real.starts_with('/')) {
      findings.look(Use::mount, {value.real.substr(0, value.real.find(':')), value.shown}, setting);
    }
  } else if (name.empty()) {
    // What Podman's --rootfs takes.
    if (value.real.starts_with('/')) findings.look(Use::mount, value, setting, true);
  } else if (name == "build-context") {
    Text path = after(value, '=');
    path.real = replace_all(path.real, "oci-layout://", "");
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
  const auto from_host = [&] { return findings.holds_host_value(flag.value.shown); };
  if (name == "cap-add") {
    const bool holds_host_value = from_host();
    for (const std::string& capability : fields_in(value.real)) {
      findings.add_capability(capability, holds_host_value);
    }
  } else if (name == "security-opt") {
    examine_security_option(findings, value, setting, from_host());
  } else if (contains({"env", "build-arg"}, name)) {
    if (value.real.find('=') != std::string::npos) return;
    findings.add_variable(from_host() ? flag.value.shown : value.real, setting);
  } else if (contains({"network", "pid", "ipc", "uts", "userns", "cgroupns"}, name)) {
    if (from_host()) refuse_host_value("the value of --" + name);
    if (names_the_host(value.real)) findings.add("hostNamespace", name);
  } else if (name == "restart") {
    findings.restarts |= value.real != "no";
  } else {
    examine_paths_in(findings, flag, setting);
  }
}

/// A flag's name is shown in messages.
void require_written_name(const Findings& findings, const Text& word, const std::string& setting) {
  const Flag last = plans::parse_flags({word}, setting != "runArgs").flags.back();
  const std::string name = word.real.substr(0, word.real.size() - last.value.real.size());
  if (!findings.without_host(word.shown).starts_with(name)) {
    refuse_host_value("the name of a flag in " + setting);
  }
}

}  // namespace

void examine_arguments(Findings& findings, const std::string& setting, const Json& written) {
  std::vector<Text> words;
  for (const Json& word : one_or_many(written)) {
    words.push_back(findings.expand(canonical(word)));
    require_written_name(findings, words.back(), setting);
  }
  const plans::Flags parsed = plans::parse_flags(words, setting != "runArgs");
  for (const Flag& flag : parsed.flags) {
    findings.add(setting, flag.written);
    examine_flag(findings, flag, setting);
  }
  if (parsed.order_matters && words.size() > 1) findings.add(setting + ".order", written.dump());
}

}  // namespace odh::review
