#include "api/linux/project_actions.h"

#include "base/files.h"
#include "environments/projects.h"
#include "environments/starter.h"
#include "worktrees/worktrees.h"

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

std::string branch_in(const Json& arguments) {
  std::string branch = given_text(arguments, "branch").value_or("");
  if (branch.empty() || branch.find('\0') != std::string::npos)
    throw UsageError(R"(name the branch, as in {"branch": "fix/login"})");
  return branch;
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

Json list_worktrees(const Context& context, const Call& call) {
  Json::Array all;
  for (const worktrees::Worktree& it : worktrees::list(context, project_in(context, call)))
    all.push_back(describe(context, it));
  return Json::Object{{"worktrees", all}};
}

Json add_worktree(const Context& context, const Call& call) {
  const Json arguments = arguments_of(call.request);
  const worktrees::Worktree added =
      worktrees::add(context, project_in(context, call), branch_in(arguments),
                     given_text(arguments, "from").value_or(""));
  if (file_type(added.folder) == FileType::folder)
    context.registry().add(checkouts::checkout_at(added.folder, context.env));
  return describe(context, added);
}

Json remove_worktree(const Context& context, const Call& call) {
  const Json arguments = arguments_of(call.request);
  if (!worktrees::remove(context, project_in(context, call), branch_in(arguments),
                         is_set(arguments, "force"))) {
    throw http::Refusal(404, "there is no such linked worktree");
  }
  return Json::Object{};
}

}  // namespace odh::api::actions
