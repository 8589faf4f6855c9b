#include "checkouts/rig.h"

#include <algorithm>
#include <thread>

#include "base/spawn.h"

namespace odh::checkouts {
namespace {

const std::string kPrelude = R"(set -e
commit() { echo "$1" >> "$1"; git add "$1"; git commit -qm "$1" "$1"; }
)";

}  // namespace

Rig::Rig() {
  scratch_.write("home/.gitconfig",
                 "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n"
                 "[protocol \"file\"]\nallow = always\n");
  env_ = Environment(
      {"HOME=" + scratch_.path("home"), "PATH=/usr/local/bin:/usr/bin:/bin", "GIT_EDITOR=true"});
  env_.set("TOP", std::string(parent_of(scratch_.path("repo"))));
  checkout_.root = scratch_.path("repo");
  make_folders(checkout_.root);
  host("git init -q; commit one; commit two");
}

std::string Rig::output_of(const Strings& argv, const std::string& script) const {
  const Captured result = run_captured(argv, env_.entries(), 60'000, kPrelude + script);
  EXPECT_EQ(result.status, 0) << script << "\n" << result.out << result.err;
  return std::string(trim(result.out));
}

std::string Rig::host(const std::string& script) const {
  return output_of({"/bin/sh"}, "cd " + shell_quote(checkout_.root) + "\n" + script);
}

std::string Rig::inside(const std::string& script) const {
  return output_of(container({"/bin/sh"}), "cd /work\n" + script);
}

Strings Rig::container(const Strings& argv) const {
  Strings line{find_program("bwrap", "/usr/bin:/usr/local/bin").value(), "--unshare-all"};
  line.insert(line.end(),
              {"--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--setenv", "HOME", "/tmp"});
  for (const char* path : {"/usr", "/bin", "/lib", "/lib64"})
    line.insert(line.end(), {"--ro-bind-try", path, path});
  for (const runtimes::Mount& mount : mounts_) {
    line.insert(line.end(), {contains(mount.options, "readonly") ? "--ro-bind" : "--bind",
                             mount.source, mount.target});
  }
  for (const auto& [name, value] : PrivateGit::variables())
    line.insert(line.end(), {"--setenv", name, value});
  line.insert(line.end(), argv.begin(), argv.end());
  return line;
}

void Rig::start(const std::string& folder, std::vector<runtimes::Mount> binds) {
  checkout_ = checkout_at(scratch_.path(folder), env_);
  if (binds.empty()) binds = {{"bind", checkout_.root, "/work"}};
  mounts_ = git().prepare(binds);
  for (const runtimes::Mount& bind : binds) {
    if (std::ranges::count(mounts_, bind.target, &runtimes::Mount::target) == 0)
      mounts_.push_back(bind);
  }
  std::ranges::sort(mounts_, {}, &runtimes::Mount::target);
}

void Rig::exchange() {
  git().exchange([&](const Strings& argv, int in, int out, int err, int) {
    ++runs_inside_;
    return wait_for(spawn({container(argv), env_.entries(), {in, out, err}}));
  });
}

void Rig::settle() {
  for (int tries = 0; git().has_news(); ++tries) {
    ASSERT_LT(tries, 5) << "each exchange makes news";
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    exchange();
  }
}

std::string Rig::text_of(const Notices& notices) {
  std::string text;
  for (const Notice& notice : notices) text += notice.subject + ": " + notice.text + "\n";
  return text;
}

void Rig::expect_in_step() {
  const std::string look = "git rev-parse HEAD --symbolic-full-name HEAD";
  EXPECT_EQ(notices(), "");
  EXPECT_EQ(git().unsaved(), "");
  const std::string head = host(look);
  EXPECT_EQ(host(look + "; git status --porcelain"), head);
  EXPECT_EQ(inside(look + "; git status --porcelain"), head);
}

}  // namespace odh::checkouts
