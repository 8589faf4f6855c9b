#include "egress/router.h"

#include <algorithm>

#include "egress/engine.h"
#include "egress/http_rewrite.h"
#include "egress/tcp.h"

namespace odh::egress {
namespace {

using Kind = Failure::Kind;
constexpr std::size_t kMaxAddresses = 8;

/// The addresses to try: the resolver's favourite, then the best of the other family.
Addresses in_dialling_order(Addresses addresses) {
  const auto other = std::ranges::find(addresses, !addresses[0].is_v4(), &Address::is_v4);
  if (other != addresses.end()) std::rotate(addresses.begin() + 1, other, other + 1);
  addresses.resize(std::min(addresses.size(), kMaxAddresses));
  return addresses;
}

Task<> ask_for_tunnel(Stream& proxy, const Target& target, const Upstream& upstream) {
  co_await proxy.write(connect_request(target, upstream));
  const std::string head = co_await proxy.read_through(kEndOfHead, kMaxHeadBytes);
  const int status = parse_response_head(head, "CONNECT").status;
  if (status / 100 != 2) throw upstream_failure(status);
}

}  // namespace

void Router::report(const Denial& denial) const {
  if (options_.on_denial) options_.on_denial(denial);
}

void Router::refuse(const Target& target, const Verdict& verdict) const {
  report({"host", target.text(), verdict.rule, verdict.remedy});
  throw Failure(Kind::refused, "the sandbox blocked " + target.text() + ": " + verdict.rule + ". " +
                                   verdict.remedy);
}

bool Router::is_forbidden(std::uint16_t port) const {
  return std::ranges::count(options_.forbidden_ports, port) > 0;
}

Task<bool> Router::admit(const Target& target) {
  Verdict verdict = judge_host(*options_.settings, target);
  if (verdict.allowed) co_return false;
  if (target.is_loopback() && is_forbidden(target.port))
    refuse(target, forbidden_port_verdict(target.port));
  if (!verdict.unlisted || !options_.ask) refuse(target, verdict);

  const Future<std::pair<bool, std::string>> future(engine_.loop);
  options_.ask(target.host, target.port, [future](bool allowed, std::string reason) {
    future.set({allowed, std::move(reason)});
  });
  const std::pair<bool, std::string> answer = co_await future.get();
  if (answer.first) co_return true;
  verdict.rule += ", and " + answer.second;
  refuse(target, verdict);
}

Addresses Router::permitted(const Target& target, const Resolver::Answer& answer,
                            bool approved) const {
  const HostFacts facts{answer.own, options_.forbidden_ports};
  Addresses allowed;
  std::optional<Verdict> refusal;
  for (const Address& address : answer.addresses) {
    Verdict verdict = judge_address(*options_.settings, target, address, facts, approved);
    if (verdict.allowed) {
      allowed.push_back(address);
    } else if (!refusal) {
      refusal = std::move(verdict);
    }
  }
  if (allowed.empty()) refuse(target, *refusal);
  return in_dialling_order(std::move(allowed));
}

Task<StreamPtr> Router::dial_upstream(const Target& target, const Upstream& upstream) {
  // The upstream proxy resolves the name, and might come back to this host with it.
  for (const std::uint16_t port : {target.port, upstream.target.port}) {
    if (is_forbidden(port)) refuse(target, forbidden_port_verdict(port));
  }
  const Resolver::Answer answer = co_await engine_.resolver.resolve(upstream.target, look_ups_);
  const Addresses addresses = in_dialling_order(answer.addresses);
  co_return co_await connect_any(engine_.loop, addresses, upstream.target.port);
}

Task<Route> Router::dial(Target target, bool approved, bool through) {
  Route route;
  route.target = target;
  try {
    route.upstream = upstream_for(*options_.settings, target);
    Addresses addresses;
    if (!route.upstream || target.address) {
      const Resolver::Answer answer = co_await engine_.resolver.resolve(target, look_ups_);
      addresses = permitted(target, answer, approved);
    }
    if (route.upstream) {
      route.stream = co_await dial_upstream(target, *route.upstream);
      if (through) co_await ask_for_tunnel(*route.stream, target, *route.upstream);
    } else {
      route.stream = co_await connect_any(engine_.loop, addresses, target.port);
    }
  } catch (const Error& error) {
    const auto* failure = dynamic_cast<const Failure*>(&error);
    if (failure && failure->kind() == Kind::refused) throw;
    const std::string way = route.upstream ? " through the upstream proxy: " : ": ";
    throw Failure(Kind::unreachable, "cannot reach " + target.text() + way + error.what());
  }
  co_return route;
}

Task<Route> Router::dial_in_time(Target target, bool approved, bool through) {
  const Failure late(Kind::no_answer, "cannot reach " + target.text() + ": it did not answer");
  return within(engine_.loop, engine_.options.connect_ms,
                dial(std::move(target), approved, through), late);
}

Task<Route> Router::route(Target target, Route previous) {
  const bool approved = co_await admit(target);
  if (previous.stream && previous.target == target && previous.stream->is_quiet()) {
    previous.reused = true;
    co_return std::move(previous);
  }
  previous.stream.reset();
  co_return co_await dial_in_time(target, approved, false);
}

Task<StreamPtr> Router::tunnel(Target target) {
  const bool approved = co_await admit(target);
  Route route = co_await dial_in_time(target, approved, true);
  co_return std::move(route.stream);
}

Task<StreamPtr> Router::to_host_port(std::uint16_t port) {
  Resolver::Answer answer;
  answer.addresses = loopback_addresses(*options_.settings, port);
  if (answer.addresses.empty()) answer.addresses = localhost_addresses();
  const Addresses addresses = permitted(Target::of(answer.addresses[0], port), answer, false);
  co_return co_await connect_any(engine_.loop, addresses, port);
}

}  // namespace odh::egress
