#include "plugin_host/inspection.h"

#include <algorithm>

#include "base/environment.h"
#include "base/spawn.h"

namespace odh::plugin_host {
namespace {

constexpr int kTimeoutMs = 5000;

Inspection failed(const std::string& problem) {
  return {.problem = problem, .fix = "Reinstall or remove it."};
}

}  // namespace

bool Inspection::offers(std::string_view interface) const {
  return std::ranges::count(interfaces, interface) > 0;
}

Json Inspection::to_json() const {
  return Json::Object{{"name", name},
                      {"version", version},
                      {"description", description},
                      {"interfaces", interfaces},
                      {"priority", priority},
                      {"problem", problem},
                      {"fix", fix},
                      {"runtime", Json::Object{{"priority", runtime.priority},
                                               {"companion", runtime.companion},
                                               {"variables", runtime.variables}}}};
}

Inspection Inspection::from_json(const Json& json) {
  const Json& runtime = json.at("runtime");
  return {json.at("name").as_string(),
          json.at("version").as_string(),
          json.at("description").as_string(),
          json.at("interfaces").as_strings(),
          static_cast<std::int32_t>(json.at("priority").as_int()),
          json.at("problem").as_string(),
          json.at("fix").as_string(),
          {static_cast<std::int32_t>(runtime.at("priority").as_int()),
           runtime.at("companion").as_bool(), runtime.at("variables").as_strings()}};
}

std::string inspector_program(const Install& install) {
  return install.libexec_dir() + "/odh-inspect" + kProgramSuffix;
}

Inspection inspect_in_child(std::string_view bytes, const Install& install) {
  const Captured child =
      run_captured({inspector_program(install)}, current_environment_entries(), kTimeoutMs, bytes);
  if (child.timed_out) return failed("it hangs while loading (timed out after 5 seconds)");
  if (child.status > 128) {
    return failed("it crashes while loading (signal " + std::to_string(child.status - 128) + ")");
  }
  if (child.status != 0 || child.out.empty()) {
    const std::string said(trim(child.err).substr(0, 300));
    return failed("it exits while loading (status " + std::to_string(child.status) + ")" +
                  (said.empty() ? "" : ": " + said));
  }
  try {
    return Inspection::from_json(parse_json(child.out));
  } catch (const Error&) {
    return failed("it writes to descriptors that are not its own while loading");
  }
}

}  // namespace odh::plugin_host
