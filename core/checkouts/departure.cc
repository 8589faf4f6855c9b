#include "checkouts/departure.h"

#include <algorithm>

#include "base/error.h"
#include "base/memory_file.h"
#include "base/path.h"
#include "checkouts/lending.h"
#include "checkouts/settings.h"
#include "checkouts/side.h"
#include "checkouts/staging.h"
#include "checkouts/survey.h"

namespace odh::checkouts {
namespace {

bool is_partial(const resolve::Repository& repository) {
  return std::ranges::any_of(repository.config.settings, [](const policy::GitSetting& setting) {
    return setting.is("remote", "promisor") || setting.is("extensions", "partialclone");
  });
}

void write_settings(const Loan& loan, const Workbench& bench, const Folder& git_dir,
                    const Environment& env) {
  git_dir.make("odh");
  write_user_settings(Folder(git_dir.path() + "/odh"), loan.inner_git_dir + "/odh", loan.checkout,
                      loan.git_dir, env);
  git_dir.remove("odh/system");
  // The rest describes the host's disk.
  git_dir.write("config", format_settings(loan.is_sha256) + "[include]\n\tpath = odh/user\n" +
                              shared_settings(bench.repository().config.settings) +
                              "[core]\n\tbare = false\n\tsparseCheckout = false\n"
                              "\tignoreCase = false\n[index]\n\tsparse = false\n");
}

}  // namespace

Strings repositories_to_send(const std::string& root, const Environment& env) {
  Strings roots{root};
  for (std::size_t n = 0; n < roots.size(); ++n) {
    const Loan loan = loan_of(usable_repository(roots[n], env), "/", "");
    for (const std::string& name : staging_of(Folder(loan.git_dir), loan.id_size()).submodules) {
      const std::string path = join_path(loan.checkout, name);
      if (resolve_path(path).real == path && !contains(roots, path) &&
          file_type(path + "/.git") != FileType::missing) {
        roots.push_back(path);
      }
    }
    if (roots.size() > kMostSubmodules + 1) {
      throw Error("the checkout has more than " + std::to_string(kMostSubmodules) +
                  " submodules that are set up. Run git submodule deinit on some.");
    }
  }
  return roots;
}

void pack_for_away(Workbench& bench, const std::string& revisions, const std::string& objects) {
  make_folders(objects + "/pack");
  const Folder folder(objects);
  folder.write("info/alternates", bench.loan().common_dir + "/objects\n");
  const bool partial = is_partial(bench.repository());
  const std::string names = bench.git().output(
      {"pack-objects", "--revs", "-q", "--delta-base-offset", "--max-pack-size=1g",
       partial ? "--missing=allow-any" : "--missing=error", objects + "/pack/pack"},
      memory_file(revisions).get(), {"GIT_OBJECT_DIRECTORY=" + objects});
  folder.remove("info/alternates");
  if (!partial) return;
  for (const std::string_view name : split(names, '\n'))
    folder.write("pack/pack-" + std::string(name) + ".promisor", "");
}

void assemble(const Loan& loan, const std::string& folder, const std::string& store,
              const Environment& env) {
  Workbench bench(loan.checkout, store, env);
  const Side lent(loan.inside());
  const std::string commit = lent.commit();
  if (resolve_path(folder).real != folder) {
    throw Error(printable(loan.checkout) + " is a submodule where the last commit has a link. " +
                "Commit it.");
  }
  make_folders(folder + "/.git");
  const Folder git_dir(folder + "/.git");
  for (const char* name : {"refs/heads", "refs/tags", "hooks"}) git_dir.make(name);
  git_dir.write("HEAD", head_text(lent.head));
  git_dir.write("packed-refs", format_refs(lent.refs));
  write_settings(loan, bench, git_dir, env);
  copy_small_files(loan.host(), git_dir);
  git_dir.remove("info/sparse-checkout");

  std::string revisions = commit.empty() ? "" : commit + "\n";
  for (const auto& [name, id] : lent.refs) revisions += id + "\n";
  pack_for_away(bench, revisions, git_dir.path() + "/objects");
  if (commit.empty()) return;
  bench.in(folder, {"read-tree", "--reset", "-u", "--no-sparse-checkout", commit});
  copy_index(bench.git_dir(), git_dir);
}

}  // namespace odh::checkouts
