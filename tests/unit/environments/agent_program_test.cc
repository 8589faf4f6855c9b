#include "environments/agent_program.h"

#include <elf.h>
#include <gmock/gmock.h>

#include "scratch.h"

namespace odh::environments {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

struct Builds : ::testing::Test {
  /// With a `loader` it is the head of an ELF program, and otherwise a script.
  std::string program(const std::string& name, const std::string& loader = "") {
    struct {
      Elf64_Ehdr head{{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64}};
      Elf64_Phdr part{PT_INTERP};
    } elf;
    elf.head.e_phoff = sizeof elf.head;
    elf.head.e_phnum = 1;
    elf.part.p_offset = sizeof elf;
    elf.part.p_filesz = loader.size();
    const std::string bytes = std::string(reinterpret_cast<char*>(&elf), sizeof elf) + loader;
    replace_file(scratch.write(name), loader.empty() ? "#!/bin/sh\n" : bytes, 0755);
    return scratch.path(name);
  }
  void link(const std::string& folder, const std::string& target) {
    make_folders(scratch.path(folder));
    std::filesystem::create_symlink(target, scratch.path(folder + "/opencode"));
  }
  HostBuilds found(const std::string& configured = "") {
    const Strings env = {"HOME=" + scratch.path("home"),
                         "PATH=" + scratch.path("first") + ":" + scratch.path("second")};
    return find_builds(configured, Environment(env), {scratch.path("project")});
  }

  odh::testing::Scratch scratch;
};

TEST_F(Builds, AnNpmPackageStandsForOneBuildOfEachLibc) {
  link("first", program("node_modules/opencode-ai/bin/opencode.exe"));
  for (const std::string cpu : {"x64", "arm64"}) {
    const std::string name = "node_modules/opencode-linux-" + cpu;
    program("node_modules/opencode-ai/" + name + "/bin/opencode", "/glibc");
    program(name + "-baseline/bin/opencode", "/glibc");
    program(name + "-musl/bin/opencode", "/musl");
  }
  EXPECT_THAT(found().builds,
              ElementsAre(Field(&HostBuild::loader, "/glibc"), Field(&HostBuild::loader, "/musl")));
}

TEST_F(Builds, OneInAProjectIsUsedOnlyIfTheConfigNamesIt) {
  const std::string planted = program("project/opencode", "/planted");
  link("first", planted);
  EXPECT_THAT(found().none_because, HasSubstr("outside your projects"));
  const std::string own = program("home/.opencode/bin/opencode", "/own");
  EXPECT_THAT(found().builds, ElementsAre(Field(&HostBuild::path, own)));
  EXPECT_THAT(found(planted).builds, ElementsAre(Field(&HostBuild::path, planted)));
}

TEST_F(Builds, AVersionManagerIsNotCopied) {
  link("first", program("bin/manager", "/glibc"));
  EXPECT_THAT(found().builds, ElementsAre());
  EXPECT_THAT(found().none_because, HasSubstr("environments.opencode"));
}

}  // namespace
}  // namespace odh::environments
