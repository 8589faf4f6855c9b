#include "api/linux/project_actions.h"

#include "environments/projects.h"
#include "environments/starter.h"

namespace odh::api::actions {
namespace {

using environments::Project;

std::string project_in(const Context& context, const Call& call) {
  for (const Project& project : context.registry().projects()) {
    if (std::to_string(project.id) == call.request.path.at(2)) return project.path;
  }
  throw http::Refusal(404, "there is no such project");
}

Json to_json(const environments::Starter& starter) {
  return Json::Object{{"path", starter.path}, {"text", starter.text}};
}

}  // namespace

Json list_projects(const Context& context, const Call& /*call*/) {
  const std::vector<environments::Record> records = context.registry().all();
  Json::Array all;
  for (const Project& project : context.registry().projects())
    all.push_back(describe(project, records, context.env));
  return Json::Object{{"projects", all}};
}

Json add_project(const Context& context, const Call& call) {
  const Project project = context.registry().add_project(checkout_in(context, call).project);
  return describe(project, context.registry().all(), context.env);
}

Json remove_project(const Context& context, const Call& call) {
  context.registry().remove_project(project_in(context, call));
  return Json::Object{};
}

Json list_found(const Context& context, const Call& /*call*/) {
  return environments::find_projects(context);
}

Json show_starter(const Context& context, const Call& call) {
  return to_json(environments::starter_for(project_in(context, call)));
}

Json add_starter(const Context& context, const Call& call) {
  return to_json(environments::write_starter(project_in(context, call)));
}

}  // namespace odh::api::actions
