// The files and variables of the host in the options of a flag or a setting.
#include "compose/documents.h"
#include "review/parts.h"

namespace odh::review {

void examine_fields(Findings& findings, const Text& fields, const std::string& setting) {
  compose::require_short_path(fields.real);
  compose::require_short_path(fields.shown);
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

void examine_security_option(Findings& findings, const Text& option, const std::string& setting,
                             bool holds_host_value) {
  const bool is_profile = compose::names_seccomp_profile(option.real);
  if (is_profile) {
    const std::string path = option.real.substr(compose::kSeccompValue);
    findings.inputs[{"seccomp", path}] = {
        option.shown,
        findings.look(HostPath::Use::file, {path, option.shown}, setting + ".security_opt")};
  } else if (holds_host_value) {
    refuse_host_value("a security option");
  }
  // Engines take a colon for the first equals sign.
  std::string usual = is_profile ? option.shown : option.real;
  const std::size_t mark = usual.find_first_of("=:$");
  if (mark != usual.npos && usual[mark] == ':') usual[mark] = '=';
  findings.add("securityOpt", usual);
}

}  // namespace odh::review
