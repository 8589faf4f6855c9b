#include "checkouts/intake.h"

#include <filesystem>

#include "base/clock.h"
#include "base/error.h"
#include "base/memory_file.h"
#include "base/number.h"
#include "base/private_file.h"

namespace odh::checkouts {
namespace {

constexpr std::int64_t kMostUnpacked = std::int64_t{8} << 30;
/// Below both, objects are stored loose as git fetch does, so that packs do not pile up.
constexpr std::int64_t kFewObjects = 100, kFewBytes = 16 << 20;

class Quarantine {
 public:
  explicit Quarantine(HostGit& git) : git_(git), folder_(git.scratch() + "/quarantine") {
    make_folders(folder_ + "/pack");
  }
  Quarantine(const Quarantine&) = delete;
  ~Quarantine() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  void pass(const std::string& revisions, const Loan& loan, const InsideGit& inside) {
    const Fd pack = create_private_file(folder_ + "/incoming", IfExists::fail);
    if (!pack) throw_errno("cannot write in " + folder_);
    inside.pack(revisions, pack.get());

    const std::string alternates = folder_ + "/info/alternates";
    make_folders(folder_ + "/info");
    replace_file(alternates, loan.common_dir + "/objects\n");
    rewind_file(pack.get());
    // --strict would also demand the blobs that a partial clone lacks. rev-list checks the links.
    check({"index-pack", "--stdin", "--fsck-objects"}, pack.get());
    check({"rev-list", "--objects", "--quiet", "--stdin"}, memory_file(revisions).get());
    replace_file(alternates, "");
    const std::string sizes =
        check({"cat-file", "--batch-all-objects", "--batch-check=%(objectsize)"});
    std::int64_t count = 0, bytes = 0;
    for (const std::string_view size : split(sizes, '\n')) {
      ++count;
      bytes += std::min(parse_integer(size).value_or(kMostUnpacked), kMostUnpacked);
      if (bytes >= kMostUnpacked) throw Error("it unpacks to more than 8 GiB");
    }

    rewind_file(pack.get());
    const bool few = count < kFewObjects && bytes < kFewBytes;
    git_.output(few ? Strings{"unpack-objects", "-q"} : Strings{"index-pack", "--stdin"},
                pack.get());
  }

 private:
  std::string check(const Strings& arguments, int in = -1) {
    return git_.output(arguments, in, {"GIT_OBJECT_DIRECTORY=" + folder_});
  }

  HostGit& git_;
  std::string folder_;
};

void refuse_other_types(const Refs& work, HostGit& git, Refs& refused) {
  Strings ids;
  for (const auto& [name, id] : work) {
    if (!name.starts_with(kTags) && !refused.contains(id)) ids.push_back(id);
  }
  if (ids.empty()) return;
  const std::string types = git.output({"cat-file", "--batch-check=%(objecttype)"},
                                       memory_file(join(ids, "\n") + "\n").get());
  const auto lines = split(types, '\n');
  for (std::size_t n = 0; n < ids.size(); ++n) {
    if (n >= lines.size() || lines[n] != "commit") refused[ids[n]] = "it is not a commit";
  }
}

}  // namespace

void take_in(const Refs& work, const Refs& host, const Loan& loan, HostGit& git,
             const InsideGit& inside, Refs& refused) {
  if (work.empty()) return;
  std::set<std::string> wanted;
  for (const auto& [name, id] : work) {
    if (!refused.contains(id)) wanted.insert(id);
  }
  std::string known;
  for (const auto& [name, id] : host) {
    wanted.erase(id);
    // Tags can be very many, and seldom hold what the branches do not.
    if (!name.starts_with(kTags) && (is_lent(name) || name.starts_with(loan.own_refs)))
      known += "^" + id + "\n";
  }

  // One bad tip must not keep the others out, so a batch that fails is halved.
  constexpr int kMostBatches = 32, kPatienceMs = 30'000;
  const std::int64_t deadline = steady_ms() + kPatienceMs;
  std::vector<Strings> batches;
  if (!wanted.empty()) batches.emplace_back(wanted.begin(), wanted.end());
  std::string why;
  for (int tries = 0; !batches.empty(); ++tries) {
    const Strings ids = std::move(batches.back());
    batches.pop_back();
    const bool patient = tries < kMostBatches && steady_ms() < deadline;
    try {
      if (patient) {
        Quarantine(git).pass(join(ids, "\n") + "\n" + known, loan, inside);
        continue;
      }
    } catch (const Error& error) {
      why = error.what();
    }
    if (patient && ids.size() > 1) {
      const auto middle = ids.begin() + std::ssize(ids) / 2;
      batches.insert(batches.end(), {Strings(ids.begin(), middle), Strings(middle, ids.end())});
    } else {
      for (const std::string& id : ids) refused[id] = why.empty() ? "time ran out" : why;
    }
  }
  refuse_other_types(work, git, refused);
}

}  // namespace odh::checkouts
