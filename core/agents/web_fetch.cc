#include "agents/web_fetch.h"

#include <future>

#include "egress/forecast.h"
#include "egress/system_network.h"

namespace odh::agents {

std::optional<Denial> denial_of_fetch(const config::Sandbox& settings, const egress::Target& target,
                                      std::vector<std::uint16_t> forbidden_ports,
                                      const approvals::AskHost& ask) {
  egress::Forecaster proxy{settings, {egress::own_addresses(), std::move(forbidden_ports)}};
  proxy.ask = [&](egress::Verdict& verdict) {
    const auto answer = std::make_shared<std::promise<std::pair<bool, std::string>>>();
    auto future = answer->get_future();
    ask(target.host, target.port,
        [answer](bool allowed, std::string why) { answer->set_value({allowed, std::move(why)}); });
    const auto [allowed, why] = future.get();
    verdict.allowed = allowed;
    verdict.rule += ", and " + why;
  };
  // Behind a proxy this host may be unable to look up any name, and does not connect itself.
  if (settings.upstream_proxy.empty()) proxy.look_up = egress::look_up;
  const egress::Verdict verdict = proxy.judge(target);
  if (verdict.allowed) return std::nullopt;
  return Denial{"host", target.text(), verdict.rule, verdict.remedy};
}

}  // namespace odh::agents
