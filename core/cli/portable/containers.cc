#include "cli/containers.h"

namespace odh::cli {

Commands environment_commands() {
  const auto refuse = [](const Invocation& /*call*/) -> int {
    throw Error("environments need odh on Linux. Run it in WSL or a virtual machine.");
  };
  return {{.name = "up", .positionals = {{"DIR", "The checkout"}}, .hidden = true, .run = refuse}};
}

Commands node_commands() {
  return {{.name = "node",
           .positionals = {{"WORDS", "What to do", false, true}},
           .hidden = true,
           .run = environment_commands().front().run}};
}

std::optional<ContainerReview> review_container(const Invocation& /*call*/,
                                                Services& /*services*/) {
  return std::nullopt;
}

int approve_container(const Invocation& call, Services& /*services*/,
                      const std::string& /*fingerprint*/) {
  return environment_commands().front().run(call);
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
