#include "devcontainer/values.h"
#include "plans/layers.h"
#include "plans/realise.h"

namespace odh::plans {

using namespace devcontainer;

std::vector<std::vector<Command>> lifecycle_steps(const Json& merged, const std::string& setting) {
  // Only a config has an initializeCommand, and `merged` may hold any key that the config does.
  const Json::Array values = setting == "initializeCommand" ? Json::Array{value_at(merged, setting)}
                                                            : items_at(merged, setting + "s");
  const Strings origins = texts_at(value_at(merged, kOrigins), setting);
  std::vector<std::vector<Command>> steps;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const bool is_known = origins.size() == values.size();
    auto step =
        commands_in(values[at], is_known ? setting + " of " + printable(origins[at]) : setting);
    if (!step.empty()) steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace odh::plans
