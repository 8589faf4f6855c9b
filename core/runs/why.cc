#include "runs/why.h"

#include "access/server_lock.h"
#include "base/path.h"
#include "base/spawn.h"
#include "base/spelling.h"
#include "egress/forecast.h"
#include "egress/system_network.h"
#include "policy/named_file.h"

namespace odh::runs {
namespace {

Answer why_host(approvals::Service& approvals, const resolve::Inputs& inputs,
                const std::string& text) {
  const auto target = egress::Target::parse(text, 0);
  if (!target)
    throw UsageError(printable(text) + " is not HOST or HOST:PORT. Leave out any scheme or path.");
  // A name is not looked up: its addresses are judged when a command connects.
  egress::Forecaster proxy{inputs.settings, {egress::own_addresses(), {inputs.config.port}}};
  if (const auto port = access::server_port(inputs.locations))
    proxy.facts.forbidden_ports.push_back(*port);
  proxy.ask = [&](egress::Verdict& verdict) {
    // Plugins are not consulted: a question must not set off a webhook.
    constexpr std::uint16_t kHttps = 443;
    verdict.allowed = approvals.ledger.is_approved(approvals::host_request(
        inputs.workspace, target->host, target->port != 0 ? target->port : kHttps));
    verdict.rule += verdict.allowed ? ", but it is approved for this project"
                                    : ", so a connection waits for approval";
    if (verdict.allowed) verdict.remedy.clear();
  };
  egress::Verdict verdict = proxy.judge(*target);
  for (const config::Entry& entry : inputs.settings.deny_domains) {
    if (verdict.allowed && target->port == 0 &&
        target->host_matches(config::parse_host_pattern(entry.value))) {
      verdict.rule += ", except for \"" + entry.value + "\" in sandbox.deny_domains";
    }
  }
  return {verdict.allowed, {"host", target->text(), verdict.rule, verdict.remedy}};
}

Answer from_ruling(const std::string& kind, const std::string& path, const policy::Ruling& ruling) {
  Answer answer{ruling.allowed, policy::explain(kind, path, ruling)};
  if (ruling.allowed) answer.reason.remedy.clear();
  return answer;
}

}  // namespace

Answer why_file(const resolve::FilePolicy& files, const std::string& kind,
                const std::string& path) {
  const policy::JudgedFile file = policy::judge_named_file(files.judge, path);
  return from_ruling(kind, file.real, kind == "write" ? file.verdict.write : file.verdict.read);
}

Answer why(approvals::Service& approvals, const resolve::Inputs& inputs, const std::string& kind,
           const std::string& target, const std::string& cwd) {
  if (!inputs.settings.enabled) return {true, {kind, target, inputs.settings.off_because}};
  if (kind == "host") return why_host(approvals, inputs, target);
  const resolve::FilePolicy files = resolve::Resolver().resolve(inputs);
  const std::string written = with_slashes(target);
  if (is_ambiguous(written)) return from_ruling(kind, target, policy::unclear_path().read);
  std::string path = written.starts_with("~/") ? inputs.locations.home + written.substr(1)
                                               : anchored(written, cwd);
  if (kind != "exec") return why_file(files, kind, path);

  if (const policy::Reason* reason = files.judge.denied_program(name_of(written))) {
    return from_ruling(kind, target, {false, reason});
  }
  if (written.find('/') == std::string::npos) {
    const auto found = find_program(target, inputs.env.get("PATH"));
    if (!found) return {true, {kind, target, "no rule denies it, though it is not on the PATH"}};
    path = *found;
  }
  return why_file(files, kind, path);
}

}  // namespace odh::runs
