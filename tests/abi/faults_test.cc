#include "machine.h"

namespace odh::plugin_host::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using State = PluginFile::State;

using Faults = Machine;

TEST_F(Faults, AreReportedAndLeaveTheSoundPluginWorking) {
  const std::map<std::string, std::string> expected = {
      {"wrong_major", "ABI version 2"},
      {"short_struct", "descriptor is too short"},
      {"short_table", "table is too short"},
      {"null_member", "destroy is null"},
      {"null_function", "plan is null"},
      {"bad_name", "name is not valid"},
      {"no_entry", "lacks the symbol odh_plugin_entry_v1"},
      {"unresolved", kSystem == System::windows ? "cannot be loaded" : "odh_not_defined_anywhere"},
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
  // A linker for Windows may pad the file, and no harm comes of losing that.
  const std::size_t last =
      kSystem == System::windows ? bytes.find_last_not_of('\0') : bytes.size() - 1;
  for (const std::size_t size :
       std::vector<std::size_t>{0, 10, 1000, 5000, bytes.size() / 2, last}) {
    drop_in("sample", bytes.substr(0, size));
    EXPECT_THAT(choice({"sample"}), AllOf(HasSubstr("/sample."), HasSubstr("truncated"))) << size;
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
  const std::string first =
      scratch.write(std::string("prefix/lib/odh/plugins/low") + kPluginSuffix, bytes_of("low"));
  config.plugins.dirs = {install.plugin_dir()};
  EXPECT_EQ(choice({"low"}), "low");
  const std::string second = drop_in("copy", bytes_of("low"));
  EXPECT_THAT(choice({"low"}), AllOf(HasSubstr("duplicate"), HasSubstr(first), HasSubstr(second)));
  EXPECT_EQ(choice({"auto"}), "low");
  const PluginFiles files = host.list(config, env);
  EXPECT_EQ(files.at(0).state, State::ok);
  EXPECT_EQ(files.at(1).state, State::duplicate);
}

}  // namespace
}  // namespace odh::plugin_host::testing
