// The keys of devcontainer.json, of a feature and of an image's label.
#include "plans/layers.h"
#include "base/path.h"
#include "devcontainer/values.h"
#include "review/harmless_keys.h"
#include "review/parts.h"

namespace odh::review {
namespace {

bool is_nothing(const Json& value) {
  return contains({"null", "false", "\"\"", "[]", "{}"}, value.dump());
}

void examine_command(Findings& findings, const Json& written) {
  const Json real = findings.plan.variables.replace(written);
  if (written.is_object()) {
    for (const auto& [name, command] : written.as_object()) examine_command(findings, command);
  } else if (!is_nothing(written)) {
    Strings argv = written.is_array() ? Strings{} : Strings{"sh", "-c"};
    for (const Json& word : one_or_many(real)) argv.push_back(canonical(word));
    findings.commands.push_back({argv, written.dump()});
  }
}

/// False if the key is not one that any layer can set.
bool examine_shared(Findings& findings, const std::string& key, const Json& value) {
  if (key == "mounts") {
    for (const Json& mount : one_or_many(value)) {
      findings.add(key, mount_text(mount));
      examine_mount(findings, devcontainer::checked_mount(mount, findings.plan.variables),
                    mount_text(mount), findings.is_personal ? "your own mounts" : key);
    }
  } else if (key == "privileged") {
    findings.add(key, "true");
  } else if (key == "capAdd") {
    for (const Json& name : one_or_many(value)) {
      findings.add_capability(findings.expand(canonical(name)).real,
                              findings.holds_host_value(canonical(name)));
    }
  } else if (key == "securityOpt") {
    for (const Json& option : one_or_many(value)) {
      examine_security_option(findings, findings.settle(canonical(option)), key,
                              findings.holds_host_value(canonical(option)));
    }
  } else if (key == "hostRequirements") {
    for (const auto& [name, need] : value.is_object() ? value.as_object() : Json::Object{}) {
      if (contains({"cpus", "memory", "storage"}, name) || need.is_null()) continue;
      if (need.dump() != "false") findings.add(key, name + ": " + canonical(need));
    }
  } else {
    return false;
  }
  return true;
}

void examine_own(Findings& findings, const std::string& key, const Json& value) {
  if (key == "runArgs") {
    examine_arguments(findings, key, value);
  } else if (key == "initializeCommand") {
    findings.add(key, canonical(value));
    examine_command(findings, value);
  } else if (key == "workspaceMount") {
    findings.add(key, mount_text(value));
    examine_mount(findings, devcontainer::checked_mount(value, findings.plan.variables),
                  mount_text(value), key);
  } else if (key == "appPort") {
    for (const std::string& port : plans::published_ports(value)) findings.add(key, port);
  } else if (key == "runServices") {
    for (const Json& item : one_or_many(value)) findings.add(key, canonical(item));
  } else if (key == "service") {
    findings.add(key, canonical(value));
  } else if (!contains({"build", "dockerFile", "context", "dockerComposeFile"}, key)) {
    findings.add("unknownSetting", key + ": " + canonical(value));
  }
}

void examine_variables(Findings& findings, const std::string& key, const Json& value) {
  const bool stays_outside = contains({"initializeCommand", "mounts", "workspaceMount", "appPort",
                                       "dockerComposeFile", "runArgs", "name"},
                                      key);
  for (const std::string& name : devcontainer::host_variables_in(value)) {
    findings.add_variable(name, stays_outside ? key : "");
    // The value goes to whichever registry the name says.
    if (key == "image") findings.add(key, canonical(value));
  }
}

void examine_layer(Findings& findings, const plans::Layer& layer) {
  const plans::Plan& plan = findings.plan;
  const bool is_config = layer.kind == plans::Layer::Kind::config;
  for (const auto& [key, value] : layer.written.as_object()) {
    if (is_nothing(value) || is_for_editors(key)) continue;
    const bool is_shared = examine_shared(findings, key, value);
    // Another layer's key counts only if the merge took it.
    const bool counts =
        is_config || (plan.merged.find(key) && !plan.layers.back().written.find(key));
    if (!is_shared && !is_harmless(key) && counts) examine_own(findings, key, value);
    if (is_shared || is_harmless(key) || counts) examine_variables(findings, key, value);
  }
}

/// The checkout chooses the workspace's folder in the container, and so whatever is made from it.
/// Where a mount shows up is no matter for the host.
bool is_steered(const std::string& key, const Json& value) {
  std::string text = value.dump();
  if (key == "mounts") {
    const devcontainer::Mount mount = devcontainer::parse_mount(value);
    text = mount.source + join(mount.options, ",");
  }
  return text.find("${containerWorkspaceFolder") != std::string::npos;
}

void examine_personal_layer(Findings& findings, const plans::Layer& layer) {
  for (const auto& [key, value] : layer.written.as_object()) {
    if (is_nothing(value)) continue;
    for (const Json& item : one_or_many(value)) {
      findings.is_personal = !is_steered(key, item);
      examine_shared(findings, key, item);
    }
  }
  findings.is_personal = false;
}

}  // namespace

void examine_layers(Findings& findings) {
  const plans::Plan& plan = findings.plan;
  const Json& config = plan.layers.back().written;
  const plans::Layer& first = plan.layers.front();
  const std::string image = "the image " + findings.without_values(first.name, config.dump());
  examine_layer(findings, plan.layers.back());
  for (const plans::Layer& layer : plan.layers) {
    if (layer.kind == plans::Layer::Kind::config) continue;
    if (layer.is_personal) {
      findings.origin = "your own config";
      examine_personal_layer(findings, layer);
      continue;
    }
    findings.origin = layer.kind == plans::Layer::Kind::image ? image : "the feature " + layer.name;
    examine_layer(findings, layer);
  }
  findings.origin.clear();
  examine_order(findings);
  for (const plans::Feature& feature : plan.features) {
    if (feature.folder.empty()) findings.add("feature", feature.written);
    examine_variables(findings, "features", Json::Array{feature.written, feature.options});
  }
  examine_image(findings, findings.expand(devcontainer::text_at(config, "image")));
  findings.look(HostPath::Use::read,
                {plan.config_file, compose::dotted(plan.config_file, plan.checkout.folder)},
                "the config");
}

}  // namespace odh::review
