#include "environments/inputs.h"

#include "review/plans.h"

namespace odh::testing {
namespace {

using namespace ::testing;
using Inputs = PlanTest;

TEST_F(Inputs, TheClientGetsTheBytesThatWereReviewed) {
  env.set("HOST_VALUE", "hunter2");
  write("vars",
        "\xef\xbb\xbf"
        "A=1 \r\nPASSED\n\u00a0HOST_VALUE\n");
  write("profile", "{}");
  link("near", scratch.write("own"));
  const Strings words{"--env-file", "vars", "--security-opt=seccomp:profile", "--env-file=near",
                      "--label=vars"};
  const review::Inputs inputs =
      review::examine(plan_of(Json(Json::Object{{"runArgs", words}}).dump()), config).inputs;
  write("vars", "HOST_VALUE\n");
  write("profile", "changed");

  compose::Stage stage(scratch.path("copies"));
  runtimes::Workload workload{
      .security_options = {"seccomp=profile"},
      .engine_arguments = words,
      .services = runtimes::Services{
          parse_json(R"({"services": {"a": {"security_opt": ["seccomp=profile"]}}})")}};
  environments::use_reviewed_inputs(workload, inputs, stage);
  const auto content = [](const std::string& word) {
    return read_file(word.substr(word.find('/')), 99);
  };
  const Strings& given = workload.engine_arguments;
  EXPECT_EQ(content(given[1]), "A=1 \nPASSED\n");
  EXPECT_EQ(content(given[2]), "{}");
  EXPECT_EQ(given[3], "--env-file=" + scratch.path("own"));
  EXPECT_EQ(given[4], words[4]);
  EXPECT_EQ(content(workload.security_options[0]), "{}");
  EXPECT_THAT(workload.services.value().model.dump(),
              HasSubstr("seccomp=" + scratch.path("copies")));
}

TEST_F(Inputs, AFileThatAppearsAfterTheReviewIsNotRead) {
  const review::Inputs inputs =
      review::examine(plan_of(R"({"runArgs": ["--env-file=vars"]})"), config).inputs;
  write("vars", "HOST_VALUE\n");
  compose::Stage stage(scratch.path("copies"));
  runtimes::Workload workload{.engine_arguments = {"--env-file=vars"}};
  EXPECT_THROW(environments::use_reviewed_inputs(workload, inputs, stage), UsageError);
}

}  // namespace
}  // namespace odh::testing
