#include "setup/hooks.h"

#include "setup/home.h"

namespace odh::setup {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;

constexpr const char* kFile = ".claude/settings.json";
constexpr const char* kOwn = R"({"hooks": {"PreToolUse": [{"hooks": []}]}, "env": {"A": "b"}})";

class Hooks : public Home {
  void SetUp() override {
    if (kSystem == System::windows) GTEST_SKIP() << "There are no hooks on Windows.";
  }
};

TEST_F(Hooks, AreAddedOnceAndUndoneToTheByte) {
  for (const std::string before : {kOwn, "", " \r\n", "\xEF\xBB\xBF", "// later", "/* a */\r\n"}) {
    home.write(kFile, before);
    EXPECT_EQ(set_up_hooks(context, "claude").changed, Strings{home.path(kFile)});
    EXPECT_TRUE(is_our_hook(json(kFile).at("hooks").at("PreToolUse").as_array().back()));
    EXPECT_THAT(set_up_hooks(context, "claude").changed, IsEmpty());
    undo_hooks(context, "claude");
    EXPECT_EQ(text(kFile), before);
    EXPECT_THAT(undo_hooks(context, "claude").changed, IsEmpty());
  }
}

TEST_F(Hooks, LeaveNoFileThatWasNotThere) {
  const Strings written = set_up_hooks(context, "codex").changed;
  EXPECT_EQ(written.size(), 2U);
  EXPECT_EQ(undo_hooks(context, "codex").changed, written);
  for (const std::string& file : written) EXPECT_FALSE(fs::exists(file));
  EXPECT_THAT(list_folder(context.journals()), IsEmpty());
}

TEST_F(Hooks, LeaveWhatTheUserAddedToANewFile) {
  set_up_hooks(context, "claude");
  Json saved = json(kFile);
  saved.as_object().emplace_back("model", "m");
  home.write(kFile, saved.dump());
  undo_hooks(context, "claude");
  EXPECT_EQ(text(kFile), R"({"model":"m"})");
}

TEST_F(Hooks, AreTakenOutOfAGroupThatTheUserJoined) {
  set_up_hooks(context, "claude");
  std::string saved = json(kFile).dump();
  saved.insert(saved.find(R"({"type":"command")"), R"({"command":"mine"},)");
  home.write(kFile, saved);
  undo_hooks(context, "claude");
  EXPECT_NE(text(kFile).find("mine"), std::string::npos);
  EXPECT_EQ(text(kFile).find("odh"), std::string::npos) << text(kFile);
}

TEST_F(Hooks, AreWrittenThroughLinksAndKeepTheMode) {
  const std::string real = home.write("dotfiles/settings.json", kOwn);
  const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(real, mode);
  make_folders(home.path(".claude"));
  for (const bool hard : {false, true}) {
    fs::remove(home.path(kFile));
    hard ? fs::create_hard_link(real, home.path(kFile))
         : fs::create_symlink("../dotfiles/settings.json", home.path(kFile));
    set_up_hooks(context, "claude");
    EXPECT_THAT(text("dotfiles/settings.json"), HasSubstr("hook claude"));
    undo_hooks(context, "claude");
    EXPECT_EQ(text("dotfiles/settings.json"), kOwn);
    EXPECT_TRUE(fs::equivalent(real, home.path(kFile)));
    EXPECT_EQ(fs::status(real).permissions(), mode);
  }
}

TEST_F(Hooks, ChangeNothingInAFileThatIsReadOnlyOrBroken) {
  const auto set_up = [&] { set_up_hooks(context, "claude"); };
  fs::permissions(home.write(kFile, kOwn), fs::perms::owner_read);
  EXPECT_THAT(set_up, ThrowsMessage<Error>(HasSubstr("read-only")));
  EXPECT_EQ(text(kFile), kOwn);
  for (const std::string broken : {"{", R"({"env": []})", "/* open"}) {
    home.write(kFile, broken);
    EXPECT_THAT(set_up, ThrowsMessage<UsageError>(HasSubstr("Nothing was changed")));
    EXPECT_EQ(text(kFile), broken);
  }
  EXPECT_THAT(list_folder(context.journals()), IsEmpty());
}

TEST_F(Hooks, FollowAnInstallThatMoved) {
  home.write(kFile, kOwn);
  set_up_hooks(context, "claude");
  context.install.prefix = "/it's here";
  set_up_hooks(context, "claude");
  EXPECT_THAT(text(kFile), Not(HasSubstr("/opt/odh")));
  EXPECT_EQ(json(kFile).at("hooks").at("PreToolUse").as_array().size(), 2U);
  undo_hooks(context, "claude");
  EXPECT_EQ(text(kFile), kOwn);
}

TEST_F(Hooks, AreRemovedWithoutAJournal) {
  home.write(kFile, kOwn);
  set_up_hooks(context, "claude");
  fs::remove(context.journal("claude"));
  undo_hooks(context, "claude");
  EXPECT_THAT(text(kFile), Not(HasSubstr("odh")));
  EXPECT_EQ(json(kFile).at("hooks").at("PreToolUse").dump(), R"([{"hooks":[]}])");
}

TEST_F(Hooks, LeaveTheUsersOwnPrefix) {
  home.write(kFile, R"({"env": {"CLAUDE_CODE_SHELL_PREFIX": "/mine"}})");
  EXPECT_THAT([&] { set_up_hooks(context, "claude"); },
              ThrowsMessage<Error>(HasSubstr("already /mine")));
  EXPECT_EQ(text_in(json(kFile).at("env"), kPrefixVariable), "/mine");
}

}  // namespace
}  // namespace odh::setup
