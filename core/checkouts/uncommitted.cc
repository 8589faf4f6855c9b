#include "checkouts/uncommitted.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/path.h"
#include "checkouts/side.h"

// git add would run git in each submodule, and a container could swap a folder for a link while it
// reads. So git only names the changes, and stores copies that odh has made.
namespace odh::checkouts {
namespace {

constexpr std::int64_t kMostBytes = std::int64_t{1} << 30;

void take_index(Workbench& bench) {
  bench.git_dir().remove("index");
  copy_index(bench.loan().host().own(), bench.git_dir());
}

std::string untracked(Workbench& bench) {
  return bench.in_checkout({"ls-files", "-z", "--others", "--exclude-standard"});
}

/// False unless `path` is a file or a link.
bool copy_file(const Folder& from, const Folder& to, const std::string& path, std::int64_t& left) {
  const std::string copy = join_path(to.path(), path);
  if (const Fd file = from.open(path); file) {
    struct stat info;
    check(::fstat(file.get(), &info), "stat");
    left -= info.st_size;
    if (left < 0) {
      throw Error("the uncommitted files take more than 1 GiB. Have git ignore those like " +
                  printable(path) + ".");
    }
    to.make(std::string(parent_of(path)));
    const Fd out(::open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        (info.st_mode & S_IXUSR) | 0600));
    if (!out) throw_errno("cannot copy " + printable(path));
    for (std::int64_t size = info.st_size; size > 0;) {
      const std::string bytes = read_some(file.get(), std::min<std::int64_t>(size, 1 << 20));
      if (bytes.empty()) break;
      write_all(out.get(), bytes);
      size -= std::ssize(bytes);
    }
    return true;
  }
  const auto target = from.link_target(path);
  if (!target) return false;
  to.make(std::string(parent_of(path)));
  check(::symlink(target->c_str(), copy.c_str()), "cannot copy " + printable(path));
  return true;
}

/// The commit that a submodule has checked out; "" if there is none.
std::string commit_at(const std::string& root, const Environment& env) {
  const auto repository = resolve_path(root).real == root ? repository_at(root, env) : std::nullopt;
  if (!repository) return {};
  return Side({repository->git_dir, repository->common_dir, false, false}).commit();
}

}  // namespace

std::string stage_everything(Workbench& bench, const Environment& env) {
  take_index(bench);
  const std::string changes = bench.in_checkout({"diff-files", "-z", "--ignore-submodules=dirty"});
  const auto fields = split(changes, '\0');
  const std::string& root = bench.loan().checkout;
  std::set<std::string> paths;
  std::string gone, submodules, present;
  for (std::size_t n = 0; n + 1 < fields.size(); n += 2) {
    const std::string path(fields[n + 1]);
    if (fields[n].substr(1, 13) == "160000 160000") {
      if (const std::string id = commit_at(join_path(root, path), env); !id.empty())
        submodules += "160000 " + id + "\t" + path + '\0';
    } else {
      paths.insert(path);
    }
  }
  const Folder checkout(root);
  const TemporaryFolder copies(bench.loan().folder);
  const Folder to(copies.path());
  std::int64_t left = kMostBytes;
  const auto add = [&](const std::string& path) {
    (copy_file(checkout, to, path, left) ? present : gone) += path + '\0';
  };
  for (const std::string& path : paths) add(path);
  // Before the listing, which leaves out a folder that has replaced a file.
  if (!gone.empty()) bench.in(to.path(), {"update-index", "-z", "--force-remove", "--stdin"}, gone);
  const std::string others = untracked(bench);
  for (const std::string_view path : split(others, '\0')) {
    // A nested repository ends in a slash.
    if (!path.ends_with('/') && paths.emplace(path).second) add(std::string(path));
  }
  if (!present.empty())
    bench.in(to.path(), {"update-index", "-z", "--add", "--replace", "--stdin"}, present);
  if (!submodules.empty()) bench.in(to.path(), {"update-index", "-z", "--index-info"}, submodules);
  return std::string(trim(bench.git().output({"write-tree", "--missing-ok"})));
}

void refuse_filtered(Workbench& bench, const Environment& env, const std::string& parent,
                     const std::string& tree) {
  Strings filters;
  for (const auto& config :
       {resolve::user_git_config(env, env.home()), bench.repository().config}) {
    for (const policy::GitSetting& setting : config.settings) {
      if (setting.is("filter", "clean") || setting.is("filter", "process"))
        filters.push_back(setting.subsection);
    }
  }
  if (filters.empty()) return;
  const std::string changed =
      bench.git().output({"diff-tree", "-r", "-z", "--name-only", "--diff-filter=d",
                          parent.empty() ? bench.loan().empty_tree() : parent, tree, "--"});
  const std::string found = bench.in_checkout({"check-attr", "-z", "--stdin", "filter"}, changed);
  // Each is a path, the word "filter" and a value, which may be empty.
  for (std::string_view rest = found; !rest.empty();) {
    std::string_view fields[3];
    for (std::string_view& field : fields) {
      field = rest.substr(0, rest.find('\0'));
      rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    }
    if (!contains(filters, fields[2])) continue;
    throw Error(printable(fields[0]) + " must go through git's filter " + printable(fields[2]) +
                ", which odh does not run. Commit that file yourself, then try again.");
  }
}

bool has_uncommitted_work(Workbench& bench, const std::string& commit) {
  take_index(bench);
  bench.in_checkout({"update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"});
  return !untracked(bench).empty() ||
         !bench.in_checkout({"diff-index", "--name-only", "--ignore-submodules", commit, "--"})
              .empty();
}

}  // namespace odh::checkouts
