#include "agents/web_fetch.h"

#include <future>

#include "base/error.h"
#include "egress/rules.h"
#include "egress/system_network.h"

namespace odh::agents {
namespace {

egress::Addresses addresses_of(const egress::Target& target, const config::Sandbox& settings) {
  if (target.address) return {*target.address};
  if (target.is_localhost_name()) return {egress::localhost_addresses().front()};
  // Behind a proxy this host may be unable to look up any name, and does not connect itself.
  return settings.upstream_proxy.empty() ? egress::look_up(target.host) : egress::Addresses();
}

}  // namespace

std::optional<Denial> denial_of_fetch(const config::Sandbox& settings, const egress::Target& target,
                                      std::vector<std::uint16_t> forbidden_ports,
                                      const approvals::AskHost& ask) {
  egress::Verdict verdict = egress::judge_host(settings, target);
  const bool asks = verdict.unlisted && settings.ask_unlisted_domains;
  if (asks) {
    const auto answer = std::make_shared<std::promise<std::pair<bool, std::string>>>();
    auto future = answer->get_future();
    ask(target.host, target.port,
        [answer](bool allowed, std::string why) { answer->set_value({allowed, std::move(why)}); });
    const auto [allowed, why] = future.get();
    verdict.allowed = allowed;
    verdict.rule += ", and " + why;
  }
  if (verdict.allowed) {
    // The agent may connect to any of the addresses, so all must pass.
    const egress::HostFacts facts{egress::own_addresses(), std::move(forbidden_ports)};
    for (const egress::Address& address : addresses_of(target, settings)) {
      if (verdict.allowed) verdict = egress::judge_address(settings, target, address, facts, asks);
    }
  }
  if (verdict.allowed) return std::nullopt;
  return Denial{"host", target.text(), verdict.rule, verdict.remedy};
}

}  // namespace odh::agents
