#include "approvals/service.h"

#include <gmock/gmock.h>

#include <thread>

#include "plugin_host/host.h"
#include "scratch.h"

namespace odh::approvals {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Uses the built plugins. `person` answers over a connection of its own, as another process does.
class Approvals : public ::testing::Test {
 protected:
  using Outcome = std::pair<bool, std::string>;

  AskHost new_run() { return service.ask_host(config, env, workspace); }

  static std::future<Outcome> ask(const AskHost& run, const std::string& host = "a.test") {
    const auto promise = std::make_shared<std::promise<Outcome>>();
    run(host, 443, [promise](bool allowed, std::string reason) {
      promise->set_value({allowed, std::move(reason)});
    });
    return promise->get_future();
  }

  std::vector<Question> await_questions(std::size_t count) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (std::chrono::steady_clock::now() < deadline &&
           person.questions.waiting().size() != count)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_EQ(person.questions.waiting().size(), count);
    return person.questions.waiting();
  }
  void answer(const std::string& choice) {
    EXPECT_TRUE(person.questions.answer(await_questions(1).at(0).id, choice));
  }

  testing::Scratch scratch;
  std::string workspace = scratch.path("project");
  Environment env{{"HOME=" + scratch.path()}};
  std::shared_ptr<config::Config> config = std::make_shared<config::Config>();
  plugin_host::Host plugins{Locations::from(env), Install{BUILD_DIR}};
  store::Database database{scratch.path("odh.db")}, same_database{scratch.path("odh.db")};
  Service service{database, plugins}, person{same_database, plugins};
};

TEST_F(Approvals, OnceHoldsForTheRunThatAsked) {
  const AskHost run = new_run();
  auto first = ask(run), second = ask(run);
  answer("once");
  EXPECT_TRUE(first.get().first && second.get().first && ask(run).get().first);
  EXPECT_EQ(person.ledger.decisions(9).size(), 1);

  const AskHost next = new_run();
  auto third = ask(next);
  answer("deny");
  EXPECT_EQ(third.get(), Outcome(false, "the user denied it"));
  EXPECT_FALSE(ask(next).get().first);
}

TEST_F(Approvals, AlwaysHoldsForTheProjectUntilItIsRevoked) {
  const AskHost run = new_run();
  auto first = ask(run);
  answer("always");
  EXPECT_TRUE(first.get().first);
  EXPECT_TRUE(ask(new_run()).get().first);

  const AskHost elsewhere = service.ask_host(config, env, scratch.path("other"));
  ask(elsewhere);
  answer("deny");

  EXPECT_TRUE(person.ledger.revoke(person.ledger.approvals().at(0).id));
  const AskHost later = new_run();
  ask(later);
  await_questions(1);
}

TEST_F(Approvals, RunsShareAQuestion) {
  const Request request = host_request(workspace, "a.test", 443);
  const auto first = service.questions.open(request, 60'000),
             second = service.questions.open(request, 60'000);
  answer("once");
  EXPECT_TRUE(service.questions.close(first).value().allowed());
  EXPECT_TRUE(service.questions.close(second).value().allowed());
  EXPECT_FALSE(person.questions.answer(first, "always"));
}

TEST_F(Approvals, NoAnswerIsADenialAndIsLogged) {
  config->plugin["manual"] = parse_json(R"({"timeout_seconds": 0.05})");
  const AskHost run = new_run();
  EXPECT_THAT(ask(run).get(), ::testing::Pair(false, HasSubstr("nobody answered")));
  EXPECT_FALSE(ask(run).get().first);
  EXPECT_EQ(person.ledger.decisions(9).size(), 2);
  EXPECT_THAT(person.questions.waiting(), IsEmpty());
}

TEST_F(Approvals, QuestionsAreBoundedAndEndWithTheirRun) {
  AskHost run = new_run();
  std::list<decltype(ask(run))> answers;
  for (std::size_t i = 0; i < HostAskers::kMaxPendingPerRun; ++i)
    answers.push_back(ask(run, "h" + std::to_string(i)));
  EXPECT_THAT(ask(run).get().second, HasSubstr("too many"));
  await_questions(HostAskers::kMaxPendingPerRun);
  for (auto& answer : answers) {
    EXPECT_EQ(answer.wait_for(std::chrono::seconds(0)), std::future_status::timeout)
        << answer.get().second;
  }
  run = nullptr;
  await_questions(0);
}

TEST_F(Approvals, QuestionsEndWithTheirProcess) {
  std::optional<Service> dying(std::in_place, database, plugins);
  dying->questions.open(host_request(workspace, "a.test", 443), 60'000);
  await_questions(1);
  dying.reset();
  await_questions(0);
}

TEST_F(Approvals, RulesDecideAndTheirDenialBeatsAnApproval) {
  config->plugins.approval = {"rules"};
  config->plugin["rules"] =
      parse_json(R"({"allow": ["*.test", "*.1", "[::1]:443"], "deny": "b.test:443"})");
  person.questions.approve(host_request(workspace, "b.test", 443));
  const AskHost run = new_run();
  EXPECT_TRUE(ask(run, "a.test").get().first);
  EXPECT_TRUE(ask(run, "::1").get().first);
  EXPECT_THAT(ask(run, "b.test").get().second, HasSubstr("plugin.rules.deny"));
  EXPECT_THAT(ask(run, "a.example").get().second, HasSubstr("no plugin"));
  EXPECT_FALSE(ask(run, "127.0.0.1").get().first);
}

TEST_F(Approvals, ARuleMayHaveSeveralWildcardsAndAnyCase) {
  config->plugins.approval = {"rules"};
  config->plugin["rules"] = parse_json(R"({"allow": ["AB*b*b.test", "x.*.x"]})");
  const AskHost run = new_run();
  for (const char* host : {"abbb.test", "ab.b.b.b.test", "x.y.x"})
    EXPECT_TRUE(ask(run, host).get().first) << host;
  for (const char* host : {"abb.test", "cabbb.test", "abbb.test.org", "x.x"})
    EXPECT_FALSE(ask(run, host).get().first) << host;
}

TEST_F(Approvals, AMissingPluginDenies) {
  config->plugins.approval = {"manual", "absent"};
  const AskHost run = new_run();
  EXPECT_THAT(ask(run).get(), ::testing::Pair(false, HasSubstr("absent failed")));
}

TEST_F(Approvals, WithoutAProjectFileTheUsersSettingsAreUsedAsTheyAre) {
  EXPECT_EQ(service.project_sandbox(config, env, workspace).settings.get(), &config->sandbox);
}

TEST_F(Approvals, LooseningWaitsForApprovalOfExactlyThatSet) {
  const auto sandbox_with = [&](const std::string& ports) {
    scratch.write("project/.odh.json",
                  R"({"sandbox": {"deny_binaries": ["a"], "host_ports": [)" + ports + "]}}");
    return service.project_sandbox(config, env, workspace);
  };
  const ProjectSandbox before = sandbox_with("1");
  EXPECT_EQ(before.settings->deny_binaries.size(), 1);
  EXPECT_THAT(before.settings->host_ports, IsEmpty());
  EXPECT_THAT(before.notices,
              ElementsAre(AllOf(HasSubstr("host_ports=1"), HasSubstr("odh review"))));

  EXPECT_THROW(answer("once"), UsageError);
  answer("always");
  EXPECT_THAT(sandbox_with("1").settings->host_ports, ElementsAre(1));
  EXPECT_THAT(sandbox_with("1").notices, IsEmpty());
  EXPECT_THAT(sandbox_with("1, 2").settings->host_ports, IsEmpty());

  sandbox_with("1, 3");
  answer("deny");
  EXPECT_THAT(sandbox_with("1, 3").settings->host_ports, IsEmpty());
  await_questions(0);
}

}  // namespace
}  // namespace odh::approvals
