#include "base/path.h"
#include "devcontainer/documents.h"
#include "devcontainer/values.h"
#include "review/parts.h"

namespace odh::review {
namespace {

constexpr const char* kOutside = " (outside the repository)";

/// A path that is written relative to the config.
Text located(const Findings& findings, const std::string& written) {
  const plans::Plan& plan = findings.plan;
  const std::string folder(parent_of(plan.config_file));
  const Text path = findings.expand(written);
  // A "~" means nothing here.
  return compose::located(path, {folder, compose::dotted(folder, plan.checkout.folder)}, "");
}

/// The plan looked at the disk before this examination does, and what it found is what is built.
void look_as_planned(Findings& findings, HostPath::Use use, const Text& path,
                     const std::string& planned) {
  findings.look(use, path, "build");
  ResolvedPath& seen = findings.paths.back().resolved;
  if (seen.real != planned) seen = {planned, file_type(planned), {findings.plan.checkout.root}};
}

void examine_places(Findings& findings, const Json& config) {
  const plans::Plan& plan = findings.plan;
  const auto written = devcontainer::build_paths_of(config);
  const bool is_named = written.context.is_string() && !written.context.as_string().empty();
  const Text dockerfile = located(findings, written.dockerfile.as_string());
  const Text context =
      is_named ? located(findings, written.context.as_string()) : compose::folder_of(dockerfile);

  look_as_planned(findings, HostPath::Use::dockerfile, dockerfile, plan.dockerfile);
  if (!findings.is_in_checkout(plan.dockerfile)) {
    findings.add("build.dockerfile", dockerfile.shown + kOutside);
  }
  look_as_planned(findings, HostPath::Use::context, context, plan.build->context);
  const bool is_inside = findings.is_in_checkout(plan.build->context);
  if (is_named || !is_inside) {
    findings.add("build.context", context.shown + (is_inside ? "" : kOutside));
  } else {
    findings.paths.back().resolved.links.clear();
  }
}

}  // namespace

void examine_build(Findings& findings) {
  const plans::Plan& plan = findings.plan;
  if (!plan.build) return;
  const Json& config = plan.layers.back().written;
  examine_places(findings, config);
  BuildArguments arguments;
  for (const auto& [key, value] : devcontainer::members_at(config, "build")) {
    if (value.is_null() || contains({"dockerfile", "context", "target"}, key)) continue;
    if (key == "args" && value.is_object()) {
      for (const auto& [name, text] : value.as_object())
        arguments[name] = findings.settle(canonical(text));
    } else if (key == "options") {
      examine_arguments(findings, "build.options", value);
    } else if (key == "cacheFrom") {
      for (const Json& cache : one_or_many(value)) {
        findings.add("build.cacheFrom", canonical(cache));
        examine_fields(findings, findings.expand(canonical(cache)), "build.cacheFrom");
      }
    } else {
      findings.add("unknownSetting", "build." + key + ": " + canonical(value));
    }
  }
  examine_dockerfile(findings, plan.build->dockerfile, arguments);
}

}  // namespace odh::review
