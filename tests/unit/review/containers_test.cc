#include "review/plans.h"

namespace odh::testing {
namespace {

using namespace ::testing;

class Containers : public PlanTest {
 protected:
  static std::string running(const Strings& words) {
    return Json(Json::Object{{"runArgs", words}}).dump();
  }
  review::Examination found_in(const Strings& words) const {
    return review::examine(plan_of(running(words)), config);
  }
  plans::Plan composed(const std::string& model) const {
    plans::Plan plan = plan_of("{}");
    plan.mounts.clear();
    plan.compose = compose::Project{.services = {parse_json(model), "app"}};
    return plan;
  }
};

TEST_F(Containers, AFolderIsABindHoweverItIsMounted) {
  const std::string driver = "target=/w/,volume-opt=o=bind,volume-opt=device=";
  for (const Strings& words : std::vector<Strings>{{"-v", folder + ":/w:z"},
                                                   {"-itv.:/w"},
                                                   {"--mount=type=bind,dst=/w,ro=0,src=" + folder},
                                                   {"--mount", driver + folder},
                                                   {"--mount", driver + folder.substr(1)}}) {
    EXPECT_THAT(found_in(words).mounts.at(""), Contains(FieldsAre("bind", folder, "/w", IsEmpty())))
        << words.back();
  }
  for (const std::string& word : {"-v" + folder + ":/w:z,ro", "-v" + folder + ":/w:O",
                                  "--mount=" + driver + folder + ",readonly=T"}) {
    EXPECT_THAT(found_in({word}).mounts.at(""),
                Contains(FieldsAre("bind", folder, "/w", ElementsAre("readonly"))))
        << word;
  }
  EXPECT_THAT(found_in({"--mount", driver + folder + ",volume-subpath=.git"}).mounts.at(""),
              Contains(FieldsAre("bind", folder + "/.git", "/w", _)));
  EXPECT_THAT(found_in({"-v", "name:/a", "--tmpfs=/b:size=1m"}).mounts.at(""),
              ElementsAre(_, FieldsAre("volume", "", "/a", _), FieldsAre("tmpfs", "", "/b", _)));
}

TEST_F(Containers, SourcesAreFollowedOnlyIfTheEngineRestartsIt) {
  write("data/file");
  EXPECT_THAT(found_in({"-v./data:/d", "--restart=no"}).followed, IsEmpty());
  EXPECT_THAT(found_in({"-v./a/../data:/d", "--restart", "always"}).followed,
              ElementsAre(folder, folder + "/a", folder + "/data"));
  link("near", "data");
  EXPECT_THAT(effects(running({"-v./near:/d"})), Contains(StartsWith("link=")));
  EXPECT_THAT(refusal(running({"-v./near:/d", "--restart=always"})), HasSubstr("through a link"));
  link("deep", "data/sub");
  EXPECT_THAT(refusal(running({"-v./deep/..:/d"})), HasSubstr("after a link"));
}

TEST_F(Containers, SecretsAndConfigsAreBindsThatCountByTheirPath) {
  const std::string secret = write("s.txt", "one");
  plans::Plan plan = composed(R"({"services": {"app": {"secrets": [{"source": "s"}]},
      "side": {"configs": [{"source": "c", "target": "/etc/c"}]}},
      "configs": {"c": {"file": "/opt/c"}}, "secrets": {"s": {"file": ")" +
                              secret + "\"}}}");
  plan.compose.value().paths = {
      {compose::HostPath::Use::file, "./s.txt", resolve_path(secret), "secrets.s.file"}};
  const review::Examination found = review::examine(plan, config);
  EXPECT_THAT(found.mounts.at(""),
              ElementsAre(FieldsAre("bind", secret, "/run/secrets/s", ElementsAre("readonly"))));
  EXPECT_THAT(found.followed, UnorderedElementsAre(secret, "/opt/c"));
  write("s.txt", "two");
  EXPECT_EQ(review::examine(plan, config).changes, found.changes);
}

TEST_F(Containers, AMaskCannotRenameACapability) {
  plans::Plan plan = composed(R"({"services": {"app": {"cap_add": ["SYS_ADMIN"]}}})");
  EXPECT_THAT(effects(plan), Contains("capAdd=SYS_ADMIN"));
  plan.compose.value().keep({"SYS_ADMIN", "SYS_ADMIN${EMPTY}"});
  EXPECT_THROW(effects(plan), UsageError);
}

TEST_F(Containers, MountsHaveALimit) {
  Strings words;
  while (words.size() + 1 < plans::kMostMounts)
    words.push_back("-v/opt:/" + std::to_string(words.size()));
  EXPECT_THAT(found_in(words).mounts.at(""), SizeIs(plans::kMostMounts));
  words.emplace_back("-v/last");
  EXPECT_THAT(refusal(running(words)), HasSubstr("more than 1000 mounts"));
}

}  // namespace
}  // namespace odh::testing
