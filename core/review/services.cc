// The text of the Compose files is what is approved. The rest says what that text does, and shows
// where something else, such as .env or a link, has a say.
#include "devcontainer/values.h"
#include "review/harmless_keys.h"
#include "review/parts.h"

namespace odh::review {
namespace {

using devcontainer::items_at;
using devcontainer::members_at;
using devcontainer::text_at;

bool is_true(const Json& object, std::string_view key) {
  const Json* const value = object.find(key);
  return value && value->dump() != "false" && !value->is_null();
}

void examine_own_build(Findings& findings, const std::string& name, const Json& service) {
  const compose::Project& project = *findings.plan.compose;
  const Json& build = service.at("build");
  for (const auto& [key, value] : build.as_object()) {
    if (!needs_no_mention("build." + key)) findings.add("compose.setting", name + ": build." + key);
  }
  if (service.find("image")) findings.add("compose.setting", name + ": build.tags");
  if (is_true(build, "privileged")) findings.add("privileged", "true");
  for (const Json& entitlement : items_at(build, "entitlements")) {
    if (canonical(entitlement) == "security.insecure") findings.add("privileged", "true");
  }
  if (text_at(build, "network") == "host") findings.add("hostNamespace", "network");
  BuildArguments arguments;
  for (const auto& [key, value] : members_at(build, "args")) {
    arguments[key] = {canonical(value), project.shown(canonical(value))};
  }
  examine_dockerfile(findings, project.shown(text_at(build, "dockerfile_inline")), arguments);
}

void examine_provider(Findings& findings, const std::string& name, const Json& provider) {
  const compose::Project& project = *findings.plan.compose;
  const std::string program = text_at(provider, "type");
  std::string shown = project.shown(program), written = shown;
  for (const HostPath& path : project.paths) {
    if (path.setting == "services." + name + ".provider") written = shown = path.shown;
  }
  findings.add("compose.provider", name + ": " + shown);
  Strings argv{program};
  for (const auto& [key, option] : members_at(provider, "options")) {
    for (const Json& value : one_or_many(option)) {
      argv.push_back(canonical(value));
      written += project.shown(argv.back());
    }
  }
  findings.commands.push_back({argv, written, true});
}

void examine_service(Findings& findings, const std::string& name, const Json& service) {
  const compose::Project& project = *findings.plan.compose;
  for (const auto& [key, value] : service.as_object()) {
    if (!needs_no_mention(key)) findings.add("compose.setting", name + ": " + key);
  }
  if (is_true(service, "privileged")) findings.add("privileged", "true");
  if (is_true(service, "use_api_socket")) findings.add("engineSocket", "true");
  for (const char* hooks : {"pre_start", "post_start", "pre_stop"}) {
    for (const Json& hook : items_at(service, hooks)) {
      if (is_true(hook, "privileged")) findings.add("privileged", "true");
    }
  }
  for (const Json& capability : items_at(service, "cap_add")) {
    const std::string real = canonical(capability);
    findings.add_capability(real, project.shown(real) != real);
  }
  for (const Json& option : items_at(service, "security_opt")) {
    // A profile is among the project's paths.
    const Text text{canonical(option), project.shown(canonical(option))};
    if (text.real.starts_with("seccomp") && text.real.find('/') != std::string::npos) continue;
    examine_security_option(findings, text, name, text.shown != text.real);
  }
  for (const auto& [key, space] : {std::pair{"network_mode", "network"},
                                   {"pid", "pid"},
                                   {"ipc", "ipc"},
                                   {"uts", "uts"},
                                   {"userns_mode", "userns"},
                                   {"cgroup", "cgroupns"}}) {
    if (text_at(service, key) == "host") findings.add("hostNamespace", space);
  }
  const std::string image = text_at(service, "image");
  examine_image(findings, {image, project.shown(image)});
  if (service.find("build")) examine_own_build(findings, name, service);
  if (const Json* provider = service.find("provider")) examine_provider(findings, name, *provider);
}

/// Volumes and networks that are more than the project's own.
void examine_resources(Findings& findings, const Json& model) {
  for (const std::string kind : {"volumes", "networks", "models"}) {
    for (const auto& [name, resource] : members_at(model, kind)) {
      const std::string setting = kind + "." + name, own = text_at(model, "name") + "_" + name;
      for (const auto& [key, value] :
           resource.is_object() ? resource.as_object() : Json::Object{}) {
        const bool is_usual = key == "name" ? canonical(value) == own : value.dump() == "{}";
        if (!is_usual) findings.add("compose.setting", setting + ": " + key);
      }
      if (kind == "networks" && text_at(resource, "name") == "host") {
        findings.add("hostNamespace", "network");
      }
      if (const Json* const options = resource.find("driver_opts")) {
        examine_volume_options(findings, {text_at(*options, "o"), "its options"}, setting);
      }
    }
  }
}

}  // namespace

void examine_services(Findings& findings) {
  const compose::Project& project = *findings.plan.compose;
  const Json* const written = findings.plan.layers.back().written.find("dockerComposeFile");
  // The files' names may hold values that devcontainer.json put there.
  const std::string files = written ? written->dump() : "";
  const auto shown = [&](const std::string& path) { return findings.without_values(path, files); };
  findings.add("dockerComposeFile", shown(join(project.named, ", ")));
  for (const auto& [path, text] : project.files) {
    findings.add_file("compose.file", shown(path), text, true);
  }
  for (const auto& [path, variables] : project.file_variables) {
    Strings names, values;
    for (const auto& [name, value] : variables) {
      names.push_back(name);
      values.push_back(value);
    }
    findings.add_file("compose.variables", shown(path) + ": " + join(names, ", "),
                      Json(values).dump(), false);
  }
  for (const auto& [name, reader] : project.host_variables) {
    findings.add_variable(name, shown(reader));
  }
  for (HostPath path : project.paths) {
    path.shown = shown(path.shown);
    const bool is_inside = findings.is_in_checkout(path.resolved.real);
    if (!path.is_copied() || !is_inside) {
      findings.add("compose.path", path.setting + ": " + path.shown +
                                       (path.writable ? " (writable)" : "") +
                                       (is_inside ? "" : " (outside the repository)"));
    }
    if (path.setting.ends_with(".security_opt")) {
      findings.inputs[{"seccomp", path.resolved.real}] = {path.shown, path.resolved};
    }
    findings.paths.push_back(std::move(path));
  }
  const Json model = compose::plain(project.services.model);
  for (const auto& [name, service] : members_at(model, "services")) {
    examine_service(findings, name, service);
  }
  examine_resources(findings, model);
}

}  // namespace odh::review
