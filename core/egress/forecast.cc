#include "egress/forecast.h"

namespace odh::egress {

Verdict Forecaster::judge(const Target& target) const {
  Verdict verdict = judge_host(settings, target);
  const bool asks = verdict.unlisted && settings.ask_unlisted_domains;
  if (asks) ask(verdict);
  if (!verdict.allowed) return verdict;

  const Addresses addresses = target.address ? Addresses{*target.address}
                              : target.is_localhost_name()
                                  ? Addresses{localhost_addresses().front()}
                              : look_up ? look_up(target.host)
                                        : Addresses{};
  for (const Address& address : addresses) {
    Verdict on_address = judge_address(settings, target, address, facts, asks);
    if (!on_address.allowed) return on_address;
  }
  return verdict;
}

}  // namespace odh::egress
