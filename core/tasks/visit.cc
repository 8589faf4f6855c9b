#include "tasks/visit.h"

#include "base/channel.h"
#include "base/pause.h"
#include "environments/shell.h"
#include "inside/receiving.h"
#include "tasks/turns.h"

namespace odh::tasks {

void visit_agent(const environments::Site& site,
                 const std::function<void(const hosted::Client&)>& use) {
  constexpr int kPatienceMs = 30'000;
  require_running(site);
  environments::Link link(site, "");
  const auto open = [&link] {
    auto [ours, theirs] = socket_pair();
    link.attach(std::move(theirs));
    return std::move(ours);
  };
  const Channel keeper(open());
  const std::stop_source over;
  const std::stop_callback on_cancel(site.context.progress.stop, [&] { over.request_stop(); });
  const std::stop_callback on_over(over.get_token(), [&] { hang_up(keeper.fd()); });
  const std::jthread timer([&](const std::stop_token& done) {
    if (pause_for(kPatienceMs, done)) over.request_stop();
  });
  if (!inside::is_ready(keeper.fd(), over.get_token()))
    throw Error("odh's helper does not start in the container: " + link.complaint());
  keeper.send(inside::FollowAgent{});
  const auto message = inside::receive_from_helper(keeper.fd());
  const auto status = message && message->is<inside::AgentStatus>()
                          ? message->as<inside::AgentStatus>()
                          : inside::AgentStatus();
  if (status.state != "listening") throw Error("OpenCode is not running in its environment");
  use(hosted::Client(
      hosted::Server::announced(status, open, site.record.made.value().folder, over.get_token())));
}

}  // namespace odh::tasks
