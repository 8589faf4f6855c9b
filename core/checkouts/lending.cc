#include "checkouts/lending.h"

#include <algorithm>
#include <filesystem>

#include "base/path.h"
#include "base/wire.h"
#include "checkouts/host_git.h"
#include "checkouts/keeping.h"
#include "checkouts/settings.h"

namespace odh::checkouts {
namespace {

bool has_setting(const resolve::Repository& repository, const policy::GitSetting& setting) {
  return std::ranges::count(repository.config.settings, setting) != 0;
}

void create(const Loan& loan, const resolve::Repository& repository, const std::string& staged) {
  std::error_code ignored;
  std::filesystem::remove_all(loan.folder, ignored);  // What an attempt that failed has left.
  make_folders(loan.folder);
  Folder(loan.folder, true).make("private");
  const Folder copy(loan.private_dir(), true);
  Side host(loan.host());

  // Each pin is a file, so the first exchange makes the rest.
  constexpr int kFirstPins = 16;
  pin(host, loan, host.commit());
  int pins = 0;
  for (const auto& [name, id] : host.refs) {
    if (name.starts_with(kBranches) && ++pins <= kFirstPins) pin(host, loan, id);
  }

  Ledger ledger{std::move(host.refs), host.head, host.dir.common().read("shallow", 16 << 20)};
  std::erase_if(ledger.base, [](const auto& ref) { return !is_lent(ref.first); });
  ledger.first_index = staged;
  for (const char* name : {"refs/heads", "refs/tags", "objects/pack", "hooks"}) copy.make(name);
  copy.write("objects/info/alternates", loan.inner_folder() + "/objects\n");
  copy.write("HEAD", head_text(host.head));
  copy.write("packed-refs", format_refs(ledger.base));
  // What root makes inside, the container's other users and odh must be able to change.
  copy.write("config", format_settings(loan.is_sha256) +
                           "[core]\n\tbare = false\n\tsharedRepository = 0666\n" +
                           shared_settings(repository.config.settings));
  copy_small_files(host.dir, copy);
  copy_index(host.dir.own(), copy);
  ledger.write(loan);
  replace_file(loan.folder + "/pointer", "gitdir: " + loan.inner_folder() + "/git\n", 0644);
}

}  // namespace

void copy_small_files(const GitDir& host, const Folder& to) {
  const auto copy = [&](const Folder& from, const std::string& name) {
    if (const Fd file = from.open(name); file) to.copy_in(name, file.get());
  };
  for (const char* name : {"info/exclude", "info/attributes", "shallow"}) copy(host.common(), name);
  copy(host.own(), "info/sparse-checkout");
  for (const FolderEntry& remote : host.common().list("refs/remotes"))
    copy(host.common(), std::string(kRemotes) + remote.name + "/HEAD");
}

std::string obstacle_to_lending(const resolve::Repository& repository) {
  if (has_setting(repository, {"extensions", "", "refstorage", "reftable"})) {
    return "it stores its refs in a reftable. Run git refs migrate --ref-format=files";
  }
  // A link could lead to any folder of the user's.
  for (const std::string& path : {repository.common_dir + "/objects",
                                  repository.common_dir + "/refs", repository.git_dir + "/HEAD"}) {
    const FileType type = file_type(path);
    if (type == FileType::missing || type == FileType::link)
      return printable(path) + " is missing or a link. Use a plain clone or worktree";
  }
  return {};
}

Loan loan_of(const resolve::Repository& repository, const std::string& store,
             const std::string& id) {
  return {repository.checkout,
          repository.git_dir,
          repository.common_dir,
          has_setting(repository, {"core", "", "bare", "true"}),
          has_setting(repository, {"extensions", "", "objectformat", "sha256"}),
          join_path(store, id_of(repository.checkout)),
          "refs/odh/" + id + "/"};
}

void lend(const Loan& loan, const resolve::Repository& repository, const std::string& staged) {
  if (file_type(loan.folder + "/loan") == FileType::missing) create(loan, repository, staged);
  write_record(loan.folder + "/loan", wire::encode(loan));
  Folder(loan.folder).remove("outcome");
}

}  // namespace odh::checkouts
