#include <filesystem>

#include "agents/link.h"
#include "base/descriptor_limit.h"
#include "cli/command.h"
#include "cli/services.h"

namespace odh::cli {
namespace {

int serve_plugin(const Invocation& call) {
  std::filesystem::current_path(call.locations.home);
  raise_descriptor_limit();
  Services services(call.locations);
  agents::serve_plugin(services.runs.facilities(), call.env);
  return 0;
}

}  // namespace

Commands agent_commands() {
  return {{.name = "opencode-server", .hidden = true, .run = serve_plugin}};
}

}  // namespace odh::cli
