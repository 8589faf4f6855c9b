#include "plugin_tool/sandbox_checks.h"

#include <odh/sandbox.h>

#include "plugin_tool/posix/claims.h"

namespace odh::plugin_tool {
namespace {

using enum Finding::Status;

void expect_equal(const std::string& what, const std::string& got, const std::string& wanted) {
  expect(got == wanted, what + " is \"" + got + "\" in place of \"" + wanted + "\"");
}

void passes_arguments(const Rig& rig) {
  const Strings words = {"two words", "", "it's \"$HOME\" `x` \\", "*", "--help", "a\nb", "!"};
  Strings argv = {"printf", "[%s]"};
  argv.insert(argv.end(), words.begin(), words.end());
  expect_equal("the output", rig.run(argv).out, "[" + join(words, "][") + "]");
}

void passes_streams(const Rig& rig) {
  const Captured ran = rig.run({"sh", "-c", "cat; pwd; echo complaint >&2; exit 7"}, {}, "input\n");
  expect_equal("stdout", ran.out, "input\n" + rig.workspace() + "\n");
  expect(ran.err.find("complaint\n") != std::string::npos, "the command's stderr is lost");
  expect_equal("the exit status", std::to_string(ran.status), "7");
}

void reports_signals(const Rig& rig) {
  expect_equal("the exit status after SIGTERM",
               std::to_string(rig.run({"sh", "-c", "kill -TERM $$"}).status), "143");
}

Finding check_claim(const Claim& claim, const Rig& rig) {
  Finding finding = attempt(claim.name, claim.promise, [&] { claim.check(rig); });
  if (finding.status == failed) finding.fix = "Enforce it, or leave it out of the probe's list.";
  return finding;
}

/// A claim that no command can put to the test.
Finding judge_claim(const std::string& name, bool hosts_guard) {
  if (name == ODH_ENFORCES_PROFILE)
    return {name, warning, "what a profile enforces is not checked"};
  if (!contains({ODH_ENFORCES_EXPOSE_PORTS, ODH_ENFORCES_LIMITS, ODH_ENFORCES_SCOPE}, name)) {
    return {name, failed, "this odh knows no such capability",
            "Use the ODH_ENFORCES_ names in odh/sandbox.h."};
  }
  if (hosts_guard) return {name, ok, "it follows from hosting the guard"};
  return {name, failed, "only the guard can enforce it", "Leave it out of the probe's list."};
}

void check_claims(Strings names, const Rig& rig, Findings& findings) {
  const bool hosts_guard = contains(names, ODH_ENFORCES_GUARD);
  for (const std::vector<Claim>& group : {file_claims(), network_claims(), process_claims()}) {
    for (const Claim& claim : group) {
      // To claim the guard is to claim all that it enforces.
      if (std::erase(names, claim.name) > 0 || hosts_guard) {
        findings.push_back(check_claim(claim, rig));
      }
    }
  }
  for (const std::string& name : names) findings.push_back(judge_claim(name, hosts_guard));
}

}  // namespace

void run_sandbox_checks(const Candidate& plugin, const Environment& env, Findings& findings) {
  expect(find_program("curl", env.get("PATH")).has_value(),
         "the suite uses curl as its network client, and it is not on the PATH. Install curl.");
  const Rig rig(plugin, env);
  const Json probe = rig.probe();
  const bool works = probe.at("works").as_bool();
  findings.push_back(
      {"probe", works ? ok : failed, probe.at("detail").as_string(), probe.at("fix").as_string()});
  if (!works) return;
  findings.push_back(attempt("starts", "a command runs", [&] { rig.run({"true"}); }));
  if (findings.back().status == failed) return;
  findings.push_back(attempt("arguments", "the command gets its arguments unchanged",
                             [&] { passes_arguments(rig); }));
  findings.push_back(attempt("streams", "stdin, stdout, stderr, the folder and the status pass",
                             [&] { passes_streams(rig); }));
  findings.push_back(attempt("signals", "a command that a signal ends gives 128+n",
                             [&] { reports_signals(rig); }));
  check_claims(probe.at("enforces").as_strings(), rig, findings);
}

}  // namespace odh::plugin_tool
