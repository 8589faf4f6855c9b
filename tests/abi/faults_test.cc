#include <sys/stat.h>
#include <unistd.h>

#include "machine.h"

namespace odh::plugin_host::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using State = PluginFile::State;

class Faults : public Machine {
 protected:
  std::string only_problem() { return host.list(config, env).at(0).about.problem; }
};

TEST_F(Faults, AreReportedAndLeaveTheSoundPluginWorking) {
  const std::map<std::string, std::string> expected = {
      {"wrong_major", "ABI version 2"},
      {"short_struct", "descriptor is too short"},
      {"short_table", "table is too short"},
      {"null_member", "destroy is null"},
      {"null_function", "plan is null"},
      {"bad_name", "name is not valid"},
      {"no_entry", "lacks the symbol odh_plugin_entry_v1"},
      {"unresolved", "loaded: undefined symbol: odh_not_defined_anywhere"},
      {"crash", "crashes while loading"},
      {"exit", "exits while loading"}};
  add("low");
  for (const auto& [name, problem] : expected) add(name);
  EXPECT_EQ(choice({"auto"}), "low");
  const PluginFiles files = host.list(config, env);
  ASSERT_EQ(files.size(), expected.size() + 1);
  for (const PluginFile& file : files) {
    if (file.about.name == "low") continue;
    EXPECT_EQ(file.state, State::broken);
    EXPECT_THAT(file.about.problem, HasSubstr(expected.at(file.about.name)));
    EXPECT_NE(file.about.fix, "");
  }
  EXPECT_THAT(choice({"crash", "low"}), AllOf(HasSubstr("\"crash\""), HasSubstr("Reinstall")));
}

TEST_F(Faults, AHangIsWaitedForOnce) {
  add("hang");
  add("low");
  EXPECT_THAT(only_problem(), HasSubstr("hangs"));
  EXPECT_EQ(Host(locations, install).select_sandbox(config, {"auto"}, env)->name(), "low");
  EXPECT_EQ(inspections(), 2);
}

TEST_F(Faults, ATruncatedFileIsBrokenWhereverItWasCut) {
  const std::string bytes = bytes_of("sample");
  for (const std::size_t size : {0UL, 10UL, 1000UL, 5000UL, bytes.size() / 2, bytes.size() - 1}) {
    drop_in("sample.so", bytes.substr(0, size));
    EXPECT_THAT(choice({"sample"}), AllOf(HasSubstr("sample.so"), HasSubstr("truncated"))) << size;
  }
  add("sample");
  EXPECT_EQ(choice({"sample"}), "sample");
}

TEST_F(Faults, TruncatingALoadedPluginHarmsNoRunThatUsesIt) {
  const std::string path = add("sample");
  const auto backend = host.select_sandbox(config, {"sample"}, env);
  std::filesystem::resize_file(path, 100);
  EXPECT_TRUE(backend->probe().works);
  EXPECT_THAT(choice({"sample"}), HasSubstr("cannot be used"));
}

TEST_F(Faults, ADuplicateNeverTakesANameOver) {
  const std::string first = scratch.write("prefix/lib/odh/plugins/low.so", bytes_of("low"));
  config.plugins.dirs = {install.plugin_dir()};
  EXPECT_EQ(choice({"low"}), "low");
  const std::string second = drop_in("copy.so", bytes_of("low"));
  EXPECT_THAT(choice({"low"}), AllOf(HasSubstr("duplicate"), HasSubstr(first), HasSubstr(second)));
  EXPECT_EQ(choice({"auto"}), "low");
  const PluginFiles files = host.list(config, env);
  EXPECT_EQ(files.at(0).state, State::ok);
  EXPECT_EQ(files.at(1).state, State::duplicate);
}

TEST_F(Faults, WhatOthersCanWriteIsNeverRun) {
  const std::string file = add("sample");
  for (const std::string& path : {file, locations.drop_in_dir(), locations.data_dir}) {
    ::chmod(path.c_str(), 0707);
    EXPECT_THAT(choice({"sample"}), HasSubstr("chmod go-w " + path));
    ::chmod(path.c_str(), 0700);
  }
  ::chmod(locations.drop_in_dir().c_str(), 01777);
  EXPECT_THAT(only_problem(), HasSubstr("writable by others"));
  EXPECT_EQ(inspections(), 0);

  ::chmod(locations.drop_in_dir().c_str(), 0755);
  ::chmod(locations.data_dir.c_str(), 01777);
  EXPECT_EQ(choice({"sample"}), "sample");
  ::chmod(locations.data_dir.c_str(), 0777);
  EXPECT_THAT(only_problem(), HasSubstr("writable by others"));
}

TEST_F(Faults, ALinkIsJudgedByWhereItLeads) {
  const std::string target = scratch.write("elsewhere/real.so", bytes_of("sample"));
  make_folders(locations.drop_in_dir());
  std::filesystem::create_symlink(target, locations.drop_in_dir() + "/sample.so");
  EXPECT_EQ(only_problem(), "");
  ::chmod(scratch.path("elsewhere").c_str(), 0777);
  EXPECT_THAT(only_problem(), HasSubstr("elsewhere is writable by others"));
  ::chmod(scratch.path("elsewhere").c_str(), 0700);
  std::filesystem::remove(target);
  EXPECT_THAT(only_problem(), HasSubstr("No such file"));
  ASSERT_EQ(::mkfifo(target.c_str(), 0600), 0);
  EXPECT_THAT(only_problem(), HasSubstr("not a regular file"));
}

TEST_F(Faults, OnlyAPrivateGroupAndATrustedOwnerWillDo) {
  if (::geteuid() != 0) GTEST_SKIP() << "only root can give files away";
  const std::string file = add("sample");
  ::chmod(file.c_str(), 0664);
  EXPECT_EQ(only_problem(), "");
  ASSERT_EQ(::chown(file.c_str(), 0, 1), 0);
  EXPECT_THAT(only_problem(), HasSubstr("writable by others"));
  ::chmod(file.c_str(), 0644);
  ASSERT_EQ(::chown(file.c_str(), 1, 0), 0);
  EXPECT_THAT(only_problem(), HasSubstr("another user"));
}

}  // namespace
}  // namespace odh::plugin_host::testing
