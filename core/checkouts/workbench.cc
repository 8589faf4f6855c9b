#include "checkouts/workbench.h"

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/memory_file.h"
#include "checkouts/lending.h"
#include "checkouts/settings.h"

namespace odh::checkouts {

resolve::Repository usable_repository(const std::string& root, const Environment& env) {
  auto repository = repository_at(root, env);
  if (!repository) {
    throw Error(printable(root) + " is not a git checkout. Run git init there and commit, or " +
                "git worktree repair if it was moved.");
  }
  if (const std::string why = obstacle_to_lending(*repository); !why.empty())
    throw Error("odh cannot use the repository of " + printable(root) + ": " + why + ".");
  return std::move(*repository);
}

TemporaryFolder::TemporaryFolder(const std::string& parent) {
  make_folders(parent);
  path_ = resolve_path(parent).real + "/work-XXXXXX";
  if (::mkdtemp(path_.data()) == nullptr) throw_errno("cannot write in " + printable(parent));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Workbench::Workbench(const std::string& root, const std::string& store, const Environment& env)
    : repository_(usable_repository(root, env)),
      folder_(store),
      loan_(loan_of(repository_, folder_.path(), "")),
      git_(loan_, env) {
  const Folder own = git_dir();
  write_user_settings(own, own.path(), root, loan_.git_dir, env);
  own.write("config", format_settings(loan_.is_sha256) +
                          "[user]\n\tname = odh\n\temail = odh@localhost\n"
                          "[include]\n\tpath = user\n" +
                          shared_settings(repository_.config.settings) +
                          "[core]\n\tsplitIndex = false\n\tuntrackedCache = false\n"
                          "\tfsmonitor = false\n\tsafecrlf = false\n\tprotectNTFS = true\n"
                          "[index]\n\tsparse = false\n[submodule]\n\trecurse = false\n");
  copy_small_files(loan_.host(), own);
}

std::string Workbench::in(const std::string& files, Strings arguments, std::string_view input) {
  arguments.insert(arguments.begin(), {"-C", files});
  return git_.output(arguments, memory_file(input).get(),
                     {"GIT_WORK_TREE=" + files, "GIT_LITERAL_PATHSPECS=1"});
}

std::string Workbench::in_checkout(Strings arguments, std::string_view input) {
  return in(loan_.checkout, std::move(arguments), input);
}

}  // namespace odh::checkouts
