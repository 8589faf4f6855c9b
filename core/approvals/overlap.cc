#include "approvals/overlap.h"

#include "config/variable_names.h"

namespace odh::approvals {
namespace {

using config::HostPattern;
using Kind = HostPattern::Kind;

bool host_covers(const HostPattern& wide, const HostPattern& narrow) {
  if (wide.kind == narrow.kind && wide.host == narrow.host) return true;
  // Such an entry can open a sensitive address, which no wildcard does.
  if (narrow.kind == Kind::address || narrow.host == "localhost") return false;
  return wide.kind == Kind::any ||
         (wide.kind == Kind::subdomains && narrow.host.ends_with("." + wide.host));
}

}  // namespace

std::optional<HostPattern> overlap(const HostPattern& a, const HostPattern& b) {
  if (a.port != 0 && b.port != 0 && a.port != b.port) return std::nullopt;
  if (!host_covers(a, b) && !host_covers(b, a)) return std::nullopt;
  HostPattern both = host_covers(a, b) ? b : a;
  both.port = a.port != 0 ? a.port : b.port;
  return both;
}

std::optional<std::string> overlap(const std::string& a, const std::string& b) {
  if (config::covers_variable(a, b)) return b;
  if (config::covers_variable(b, a)) return a;
  return std::nullopt;
}

}  // namespace odh::approvals
