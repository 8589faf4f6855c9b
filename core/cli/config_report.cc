#include "cli/config_report.h"

namespace odh::cli {
namespace {

Json to_json(const std::vector<config::Setting>& settings) {
  Json::Object members;
  for (const config::Setting& setting : settings) {
    Json::Object member = {{"value", setting.value}, {"source", setting.origin}};
    if (setting.value.is_array()) member.emplace_back("item_sources", setting.item_origins);
    members.emplace_back(setting.key, std::move(member));
  }
  return members;
}

}  // namespace

Json config_report(const config::Config& config,
                   const std::optional<config::ProjectFile>& project) {
  Json asked;
  if (project) {
    asked = Json::Object{{"file", project->file}, {"settings", to_json(project->settings)}};
  }
  return Json::Object{
      {"file", or_null(config.file)}, {"settings", to_json(config.settings)}, {"project", asked}};
}

}  // namespace odh::cli
