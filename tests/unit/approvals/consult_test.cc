#include "approvals/consult.h"

#include <gmock/gmock.h>

#include <odh/approval.hpp>
#include <semaphore>
#include <thread>

#include "plugin_host/instance.h"

namespace odh::approvals {
namespace {

using ::testing::HasSubstr;
using enum Decision::Verdict;

std::binary_semaphore saw_cancel(0);

/// Does what the request's project says.
struct Faulty {
  static constexpr std::string_view name = "faulty", version = "1", description = "";
  Faulty(sdk::Host, std::string_view) {}

  sdk::Decision decide(const sdk::ApprovalRequest& request) const {
    if (request.project == "throw") throw std::runtime_error("oops\033");
    if (request.project == "unknown") return {sdk::Verdict{9}};
    if (request.project == "hang") {
      while (!request.is_cancelled()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      saw_cancel.release();
    }
    return {sdk::Verdict::allow, request.changes.at(0).value};
  }
};

Decision decision_when(const std::string& behaviour, int timeout_ms = kPluginTimeoutMs) {
  const auto plugin = std::make_shared<plugin_host::Instance>(
      sdk::Exported<Faulty, sdk::ApprovalInterface>::descriptor, "{}", Install{},
      plugin_host::ProgramSearch{});
  return consult(plugin, host_request(behaviour, "a.test", 1), {}, timeout_ms);
}

TEST(Consult, FaultsDeny) {
  EXPECT_TRUE(decision_when("fine").allowed());
  EXPECT_THAT(decision_when("fine").reason, HasSubstr("a.test:1"));
  for (const auto& [decision, reason] : {std::pair(decision_when("throw"), "failed: oops\\x1b"),
                                         std::pair(decision_when("unknown"), "unknown verdict 9"),
                                         std::pair(decision_when("hang", 20), "in time")}) {
    EXPECT_TRUE(decision.verdict == deny && !decision.deliberate);
    EXPECT_THAT(decision.reason, HasSubstr(reason));
  }
  saw_cancel.acquire();
}

TEST(Combine, DenyBeatsAllowBeatsAsk) {
  EXPECT_EQ(combine({{allow}, {deny}, {ask}}).verdict, deny);
  EXPECT_EQ(combine({{ask}, {allow}, {abstain}}).verdict, allow);
  EXPECT_EQ(combine({{abstain}, {ask}}).verdict, ask);
  EXPECT_EQ(combine({{abstain}}).verdict, deny);
  EXPECT_EQ(combine({}).verdict, deny);
}

TEST(Fingerprint, NamesExactlyOneSetInOneProject) {
  const auto of = [](const char* project, const Changes& changes) {
    return make_request("project", project, changes).fingerprint;
  };
  EXPECT_EQ(of("/a", {{"k", "1"}, {"k", "2"}}), of("/a", {{"k", "2"}, {"k", "1"}, {"k", "2"}}));
  EXPECT_NE(of("/a", {{"k", "1"}}), of("/b", {{"k", "1"}}));
  EXPECT_NE(of("/a", {{"k", "1"}}), of("/a", {{"k1", ""}}));
}

}  // namespace
}  // namespace odh::approvals
