#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "../seeded.h"
#include "seatbelt/profile.h"

namespace odh::sandbox {
namespace {

using enum sdk::Access;
using enum sdk::Kind;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

sdk::LaunchPlan plan_for(std::vector<sdk::PathRule> paths, std::uint32_t port = 4000) {
  return seatbelt_plan({.paths = std::move(paths),
                        .argv = {"/shim", "-D"},
                        .private_folder = "/run",
                        .proxy_port = port});
}

/// The profile's lines that hold `part`, with each parameter's value in its place.
sdk::Strings lines_with(const sdk::LaunchPlan& plan, const std::string& part) {
  sdk::Strings lines;
  std::istringstream text(plan.private_files.at(0).second);
  for (std::string line; std::getline(text, line);) {
    for (std::size_t at = 3; plan.argv.at(at) == "-D"; at += 2) {
      const std::string& pair = plan.argv.at(at + 1);
      const std::string use = "(param \"" + pair.substr(0, pair.find('=')) + "\")";
      if (const auto found = line.find(use); found != std::string::npos)
        line.replace(found, use.size(), pair.substr(pair.find('=') + 1));
    }
    if (line.find(part) != std::string::npos) lines.push_back(line);
  }
  return lines;
}

TEST(Seatbelt, RunsTheCommandUnderAPrivateProfileThatDeniesByDefault) {
  const sdk::LaunchPlan plan = plan_for({{"/usr", read}});
  EXPECT_THAT(plan.argv, ElementsAre("/usr/bin/sandbox-exec", "-f", "/run/profile.sb", "-D",
                                     "P0=/usr", "--", "/shim", "-D"));
  EXPECT_THAT(plan.private_files,
              ElementsAre(::testing::Pair("profile.sb",
                                          ::testing::StartsWith("(version 1)\n(deny default)\n"))));
  const std::string& text = plan.private_files[0].second;
  EXPECT_EQ(std::ranges::count(text, '('), std::ranges::count(text, ')'));
  EXPECT_THAT(plan.env, IsEmpty());
}

TEST(Seatbelt, AHostileNameChangesNothingButItsParameter) {
  const auto plan_with = [](const std::string& name) {
    return seatbelt_plan({.paths = {{"/w", write}, {"/w/" + name + "/f", hidden, file}},
                          .terminal = "/dev/" + name});
  };
  sdk::Strings names = {"\"))(allow default)((\"", "a\\", "a\n(allow network*)", "P0=x", "\xff;#|"};
  for (std::string text : odh::testing::awkward_texts(odh::testing::Alphabet::bytes)) {
    std::erase(text, '/');
    names.push_back("n" + text);
  }
  for (const std::string& name : names) {
    const sdk::LaunchPlan plan = plan_with(name);
    EXPECT_EQ(plan.private_files, plan_with("plain").private_files);
    EXPECT_THAT(plan.argv, ::testing::IsSupersetOf(
                               {"P0=/dev/" + name, "P2=/w/" + name + "/f", "P3=/w/" + name}));
  }
}

TEST(Seatbelt, ALongerPathComesLaterAndSoWins) {
  const auto plan =
      plan_for({{"/w", write}, {"/w/a", read}, {"/w/a/b", hidden}, {"/w/a/b/c", write, file}});
  EXPECT_THAT(lines_with(plan, "process-exec"),
              ElementsAre("(allow file-read* process-exec (subpath /w))",
                          "(allow file-read* process-exec (subpath /w/a))",
                          "(deny file-read* process-exec (subpath /w/a/b))",
                          "(allow file-read* process-exec (literal /w/a/b/c))"));
  EXPECT_THAT(
      lines_with(plan, "file-write* ("),
      ElementsAre(HasSubstr("/dev"), "(allow file-write* (subpath /w))",
                  "(deny file-write* (subpath /w/a))", "(deny file-write* (subpath /w/a/b))",
                  "(allow file-write* (literal /w/a/b/c))"));
}

TEST(Seatbelt, OnlyARuleThatNamesADeviceOpensIt) {
  EXPECT_THAT(lines_with(plan_for({{"/", write}, {"/dev/cu.usb", write, file}}), "file-write* ("),
              ElementsAre("(allow file-write* (subpath /))",
                          "(deny file-read* file-write* (subpath \"/dev\"))",
                          "(allow file-write* (literal /dev/cu.usb))"));
}

TEST(Seatbelt, PinsADenialAndItsAncestorsAfterEveryGrant) {
  const auto plan =
      plan_for({{"/usr", read}, {"/w", write}, {"/w/a/b/.env", hidden, file}, {"/x", write}});
  const auto pin = [](const std::string& path) {
    return "(deny file-write-unlink file-write-create (literal " + path + "))";
  };
  const sdk::Strings lines = lines_with(plan, "file-write");
  const auto first = std::ranges::find(lines, pin("/w"));
  EXPECT_THAT(sdk::Strings(first, lines.end()),
              ElementsAre(pin("/w"), pin("/w/a"), pin("/w/a/b"), pin("/w/a/b/.env"), pin("/x")));
  EXPECT_THAT(lines, Not(::testing::Contains(pin("/usr"))));
}

TEST(Seatbelt, TheWayToAGrantCanBeLookedUpButNotListed) {
  const auto plan = plan_for(
      {{"/h/me/w", write}, {"/s/t/key", hidden, file}, {"/tmp", read, link, "private/tmp"}});
  EXPECT_THAT(lines_with(plan, "allow file-read-metadata (literal"),
              ElementsAre(HasSubstr(" /tmp)"), HasSubstr(" /h)"), HasSubstr(" /h/me)")));
  EXPECT_THAT(lines_with(plan, "allow file-read* process-exec"), ElementsAre(HasSubstr("/h/me/w")));
}

TEST(Seatbelt, TheProxyIsTheOnlyNetwork) {
  EXPECT_THAT(lines_with(plan_for({{"/", write}}), "network"),
              ElementsAre("(allow network-outbound (remote ip \"localhost:4000\"))"));
  EXPECT_THAT(lines_with(plan_for({{"/", write}}, 0), "network"), IsEmpty());
}

TEST(Seatbelt, RefusesToShowOnePathAtAnother) {
  EXPECT_THROW(plan_for({{"/a", write, folder, "/b"}}), std::runtime_error);
}

}  // namespace
}  // namespace odh::sandbox
