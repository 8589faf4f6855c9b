#include "cli/containers.h"

namespace odh::cli {
namespace {

int refuse(const Invocation& /*call*/) {
  throw Error("environments need odh on Linux. Run it in WSL or a virtual machine.");
}

Commands refused(const Strings& names) {
  Commands commands;
  for (const std::string& name : names)
    commands.push_back({.name = name,
                        .hidden = true,
                        .takes_command = true,
                        .takes_anything = true,
                        .run = refuse});
  return commands;
}

}  // namespace

Commands environment_commands() {
  return refused({"up", "rebuild", "stop", "rm", "exec", "logs", "accept", "ls"});
}

Commands project_commands() {
  return refused({"project"});
}

Commands worktree_commands() {
  return refused({"worktree"});
}

Commands task_commands() {
  return refused({"task"});
}

Commands node_commands() {
  return refused({"node"});
}

std::optional<ContainerReview> review_container(const Invocation& /*call*/,
                                                Services& /*services*/) {
  return std::nullopt;
}

int approve_container(const Invocation& call, Services& /*services*/,
                      const std::string& /*fingerprint*/) {
  return refuse(call);
}

bool answer_question(const Invocation& /*call*/, Services& services, std::int64_t id,
                     const std::string& choice) {
  return services.approvals.questions.answer(id, choice);
}

struct ServedEnvironments::State {};
ServedEnvironments::ServedEnvironments(const Invocation& /*call*/, Services& /*services*/,
                                       std::uint16_t /*port*/) {}
ServedEnvironments::~ServedEnvironments() = default;
void ServedEnvironments::add_routes(api::Sources& /*sources*/) {}
void ServedEnvironments::cancel() {}

}  // namespace odh::cli
