#include "agents/link.h"

#include <cstdlib>
#include <future>
#include <iostream>
#include <list>

#include "agents/desk.h"
#include "base/path.h"
#include "runs/service.h"

namespace odh::agents {
namespace {

Instance instance_in(const Json& message) {
  return {static_cast<int>(message.at("version").as_int()),
          absolute_path(message.at("directory").as_string(), "/"),
          absolute_path(message.at("worktree").as_string(), "/"),
          static_cast<std::uint16_t>(message.at("port").as_int()),
          message.at("scope").as_string(),
          message.at("options")};
}

/// Sends what `answer` returns or throws.
void reply(const std::string& number, const std::function<Json()>& answer) {
  static std::mutex mutex;
  Json result;
  try {
    result = answer();
  } catch (const std::exception& error) {
    result = Json::Object{{"error", error.what()}};
  }
  const std::lock_guard lock(mutex);
  write_all(1, number + " " + result.dump() + "\n");
}

Json answer(Desk& desk, const Json& message) {
  const std::string& op = message.at("op").as_string();
  if (op == "start") return desk.start();
  if (op == "before") return desk.before(message);
  if (op == "after") return desk.after(message);
  if (op == "permission") return desk.permission(message);
  if (op == "turn") return desk.turn(message);
  if (op == "fetch") return desk.fetch(message);
  if (op == "rules") {
    return Json::Object{
        {"permission", asking_before_shell(message.at("permission"), message.at("top").as_bool())}};
  }
  throw Error("this odh does not know the plugin's request " + printable(op) +
              ". Install the same version of both.");
}

struct Line {
  std::string number, body;
};

std::optional<Line> next_line() {
  Line line;
  if (!std::getline(std::cin, line.number, ' ') || !std::getline(std::cin, line.body)) return {};
  return line;
}

}  // namespace

void serve_plugin(runs::Shared shared, const Environment& env) {
  std::ios::sync_with_stdio(false);
  std::optional<Line> line = next_line();
  if (!line) return;
  OpenCode agent(instance_in(parse_json(line->body)), env, shared.configs);
  shared.owner = &agent;
  runs::Service runs(shared);
  std::shared_ptr<void> scope = runs.facilities().scopes.hold(agent.instance.scope);
  Desk desk(agent, runs.facilities());

  std::list<std::future<void>> fetches;
  for (; line; line = next_line()) {
    const auto work = [&desk, line = *line] {
      reply(line.number, [&] { return answer(desk, parse_json(line.body)); });
    };
    fetches.remove_if(
        [](auto& it) { return it.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
    if (line->body.starts_with(R"({"op":"fetch")")) {
      fetches.push_back(std::async(std::launch::async, work));
    } else {
      work();
    }
  }
  runs.facilities().scopes.end(agent.instance.scope);
  scope.reset();
  // A question that waits for a person must not keep this process after its agent.
  if (!fetches.empty()) std::_Exit(0);
}

}  // namespace odh::agents
