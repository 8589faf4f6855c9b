#include "base/path.h"
#include "compose/documents.h"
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

/// The newer key if it is there, else the older.
std::string written_path(const Json& config, const char* in_build, const char* at_top) {
  const Json* const build = config.find("build");
  const std::string top = compose::text_at(config, at_top);
  const std::string inner = build ? compose::text_at(*build, in_build) : "";
  if (!top.empty() && !inner.empty() && top != inner) {
    throw UsageError(std::string("the config has both \"") + at_top + "\" and \"build." + in_build +
                     "\". Remove one.");
  }
  return inner.empty() ? top : inner;
}

void examine_places(Findings& findings, const Json& config, const runtimes::Build& build) {
  const std::string named_context = written_path(config, "context", "context");
  const Text dockerfile = located(findings, written_path(config, "dockerfile", "dockerFile"));
  const Text context =
      named_context.empty() ? compose::folder_of(dockerfile) : located(findings, named_context);

  const ResolvedPath file = findings.look(HostPath::Use::dockerfile, dockerfile, "build").resolved;
  if (!findings.is_in_checkout(file.real)) {
    findings.add("build.dockerfile", dockerfile.shown + kOutside);
  }
  // Otherwise a link could have led the plan to a file that this look does not see.
  const auto text = compose::read_resolved(file, dockerfile.shown, 16 << 20);
  if (!text || compose::clean_text(*text) != compose::clean_text(build.dockerfile)) {
    findings.add_file("hostFile", dockerfile.shown + ", as it was a moment ago", build.dockerfile,
                      false);
  }

  const HostPath seen = findings.look(HostPath::Use::context, context, "build.context");
  if (seen.resolved.real != build.context) {
    findings.add("link", context.shown + " -> " + findings.shown(build.context, context.shown));
    findings.look(HostPath::Use::context, {build.context, context.shown}, "build.context");
  }
  const bool is_inside = findings.is_in_checkout(build.context);
  if (!named_context.empty() || !is_inside) {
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
  examine_places(findings, config, *plan.build);
  BuildArguments arguments;
  for (const auto& [key, value] : compose::object_at(config, "build")) {
    if (value.is_null() || contains({"dockerfile", "context", "target"}, key)) continue;
    if (key == "args" && value.is_object()) {
      for (const auto& [name, text] : value.as_object())
        arguments[name] = findings.expand(canonical(text));
    } else if (key == "options") {
      examine_arguments(findings, "build.options", value);
    } else if (key == "cacheFrom") {
      for (const Json& cache : value.is_array() ? value.as_array() : Json::Array{value}) {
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
