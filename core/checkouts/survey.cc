#include "checkouts/survey.h"

#include <algorithm>

#include "base/path.h"
#include "base/wire.h"
#include "checkouts/lending.h"
#include "checkouts/staging.h"
#include "policy/git_layout.h"
#include "resolve/workspace.h"

namespace odh::checkouts {
namespace {

class Survey {
 public:
  Survey(const Checkout& checkout, const std::string& folder, const Mounts& binds,
         const Environment& env)
      : checkout_(checkout), store_(folder, true), binds_(binds), env_(env) {}

  Mounts run() {
    result_.shows_root = !views_of(checkout_.root, binds_).empty();
    add_checkout(checkout_.root);
    for (const std::string& outer : resolve::enclosing_projects(checkout_.root, env_)) {
      if (!views_of(outer + "/.git", binds_).empty()) hide(outer + "/.git");
    }
    // A bare repository may hold its worktrees.
    covers_.push_back({checkout_.root, checkout_.root});
    Mounts binds = binds_;
    for (runtimes::Mount& bind : binds) {
      if (bind.type != "bind" || !is_part_of_git_dir(bind.source)) continue;
      const Cover blank = blank_for(bind.source);
      bind = {"bind", blank.source, bind.target, blank.read_only ? Strings{"readonly"} : Strings{}};
      extra_.push_back(bind);
    }
    Mounts mounts = mounts_for(covers_, binds);
    mounts.insert(mounts.end(), extra_.begin(), extra_.end());
    write_record(store_.path() + "/arrangement", wire::encode(result_));
    return mounts;
  }

 private:
  bool is_part_of_git_dir(const std::string& path) const {
    const auto is_cover = [&](const Cover& cover) { return cover.path == path; };
    return std::ranges::none_of(covers_, is_cover) &&
           std::ranges::any_of(git_dirs_, [&](const std::string& git_dir) {
             return is_within(path, git_dir) &&
                    !(is_within(checkout_.root, git_dir) && is_within(path, checkout_.root));
           });
  }

  Cover blank_for(const std::string& path) const {
    const bool is_folder = file_type(path) == FileType::folder;
    const std::string name = is_folder ? "blank-folder" : "blank-file";
    if (!store_.has(name)) is_folder ? store_.make(name) : store_.write(name, "");
    return {path, join_path(store_.path(), name), !is_folder};
  }

  void hide(const std::string& path) {
    const FileType type = file_type(path);
    if (type == FileType::link && !views_of(path, binds_).empty()) {
      throw Error(printable(path) + " is a link, which a container could replace. Put the folder " +
                  "that it leads to in its place.");
    }
    if (type == FileType::folder) git_dirs_.push_back(path);
    if (type != FileType::missing) covers_.push_back(blank_for(path));
  }

  void add_checkout(const std::string& root) {
    const std::string dot_git = root + "/.git";
    if (file_type(dot_git) == FileType::missing) return;
    result_.covered.push_back(root);
    const auto named = resolve::open_repository(root, env_.home());
    const std::string obstacle =
        named && is_genuine(*named)
            ? obstacle_to_lending(*named)
            : "its .git leads to no repository that names it in turn. Run git worktree repair, or "
              "for a separate git directory set core.worktree";
    if (obstacle.empty()) return add_repository(*named);
    result_.notices.push_back("The environment has no git in " + printable(root) + ": " + obstacle +
                              ", then odh rebuild.");
    hide(dot_git);
    if (named && policy::is_git_dir(named->common_dir)) hide(named->common_dir);
  }

  void add_repository(const resolve::Repository& repository) {
    Loan loan = loan_of(repository, store_.path(), checkout_.id);
    const std::string dot_git = loan.checkout + "/.git";
    const Staging staging = staging_of(Folder(loan.git_dir), loan.id_size());
    const std::vector<View> views = views_of(loan.checkout, binds_);
    const std::vector<View> git_views = views_of(loan.git_dir, binds_);
    if (views.empty() && git_views.empty()) {
      hide(loan.git_dir);
    } else {
      loan.inner_git_dir = loan.inner_folder() + "/git";
      loan.inner_checkout = views.empty() ? "/" : views.front().target;
      loan.is_read_only = (views.empty() ? git_views : views).front().read_only &&
                          (git_views.empty() || git_views.front().read_only);
      if (dot_git == loan.git_dir && !git_views.empty()) {
        loan.inner_git_dir = git_views.front().target;
      } else {
        covers_.push_back({dot_git, loan.folder + "/pointer", true});
        extra_.push_back({"bind", loan.private_dir(), loan.inner_git_dir,
                          loan.is_read_only ? Strings{"readonly"} : Strings{}});
      }
      extra_.push_back(
          {"bind", loan.common_dir + "/objects", loan.inner_folder() + "/objects", {"readonly"}});
      covers_.push_back({loan.git_dir, loan.private_dir()});
      git_dirs_.push_back(loan.git_dir);
      lend(loan, repository, staging.digest);
      result_.loans.push_back(loan);
      check_alternates(loan);
    }
    if (loan.common_dir != loan.git_dir) hide(loan.common_dir);
    for (const std::string& path : staging.submodules) add_submodule(loan.checkout + "/" + path);
  }

  /// Whoever can write that file must not choose a folder of the host to mount.
  void check_alternates(const Loan& loan) {
    const std::string list = Folder(loan.common_dir).read("objects/info/alternates", 1 << 16);
    for (const std::string_view line : split(list, '\n')) {
      const std::string path = absolute_path(line, loan.common_dir + "/objects");
      const std::vector<View> views = views_of(path, binds_);
      if (line.starts_with('#') || std::ranges::count(views, path, &View::target) != 0) continue;
      result_.notices.push_back("The environment lacks the objects that " +
                                printable(loan.checkout) + " borrows from " + printable(path) +
                                ". Mount that folder at the same path, or run git repack -a -d.");
    }
  }

  void add_submodule(const std::string& path) {
    const ResolvedPath found = resolve_path(path);
    if (found.real != path || found.type != FileType::folder || contains(result_.covered, path))
      return;
    if (result_.covered.size() > kMostSubmodules) {
      throw Error("the checkout has more than " + std::to_string(kMostSubmodules) +
                  " submodules, and odh cannot protect them all.");
    }
    if (!list_folder(path).empty()) return add_checkout(path);
    if (views_of(path, binds_).empty()) return;
    // git submodule update would write a ".git" here that leads nowhere on the host.
    const std::string stand_in = stand_in_for(path, store_.path());
    store_.make(std::string(name_of(stand_in)));
    covers_.push_back({path, stand_in});
    result_.covered.push_back(path);
    result_.stand_ins.push_back(path);
  }

  const Checkout& checkout_;
  Folder store_;
  const Mounts& binds_;
  const Environment& env_;
  std::vector<Cover> covers_;
  Strings git_dirs_;
  Mounts extra_;
  Arrangement result_;
};

}  // namespace

Arrangement Arrangement::read(const std::string& folder) {
  const std::string bytes = read_record(folder + "/arrangement");
  return bytes.empty() ? Arrangement{} : wire::decode<Arrangement>(bytes);
}

std::string git_folder(const std::string& store) {
  return resolve_path(store + "/git").real;
}

std::string stand_in_for(const std::string& submodule, const std::string& folder) {
  return folder + "/submodule-" + id_of(submodule);
}

Mounts arrange(const Checkout& checkout, const std::string& folder, const Mounts& binds,
               const Environment& env) {
  return Survey(checkout, folder, binds, env).run();
}

}  // namespace odh::checkouts
