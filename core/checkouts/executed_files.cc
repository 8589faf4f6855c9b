#include "checkouts/executed_files.h"

#include <algorithm>
#include <map>

#include "base/path.h"
#include "base/wire.h"
#include "checkouts/inventory.h"
#include "checkouts/survey.h"

namespace odh::checkouts {
namespace {

constexpr std::size_t kMostNotices = 50, kMostNamed = 5;

std::string record_in(const std::string& store) {
  return git_folder(store) + "/executed";
}

/// Each as "`path` was added" or the like, under the name that makes it count.
std::map<std::string, Strings> changes_between(const Inventory& before, const Inventory& now,
                                               const std::vector<Loan>& loans) {
  std::map<std::string, Strings> changes;
  const auto add = [&](const Inventory::Item& item, const char* what) {
    const std::string path = join_path(now.root, item.path);
    // The container has its own, so that was the user.
    const bool is_hidden = std::ranges::any_of(loans, [&](const Loan& loan) {
      return path != loan.common_dir && is_within(path, loan.common_dir) &&
             !is_within(now.root, loan.common_dir);
    });
    if (!is_hidden) changes[item.group].push_back(printable(item.path) + " was " + what);
  };
  for (const Inventory::Item& item : now.items) {
    const Inventory::Item* old = before.find(item.path);
    if (old == nullptr || old->digest != item.digest) add(item, old ? "changed" : "added");
  }
  for (const Inventory::Item& item : before.items) {
    if (now.is_whole && now.find(item.path) == nullptr) add(item, "removed");
  }
  return changes;
}

}  // namespace

void accept_executed_files(const Checkout& checkout, const std::string& store,
                           const Environment& env, bool only_first) {
  const std::string record = record_in(store);
  if (only_first && file_type(record) != FileType::missing) return;
  make_folders(std::string(parent_of(record)));
  write_record(record, wire::encode(take_inventory(checkout.root, env, nullptr)));
}

Notices changed_executed_files(const std::string& store, const Environment& env) {
  const std::string bytes = read_record(record_in(store));
  if (bytes.empty()) return {};
  // The root is the recorded one: a ".git" planted in a subfolder makes that look like the root.
  const auto before = wire::decode<Inventory>(bytes);
  const Inventory now = take_inventory(before.root, env, &before);

  Notices notices;
  for (const auto& [group, changes] :
       changes_between(before, now, Arrangement::read(git_folder(store)).loans)) {
    notices.push_back(
        {printable(group),
         name_some(changes, kMostNamed) +
             (name_of(group) == ".git" ? ". git on the host obeys this repository's settings."
                                       : ". The host may run this.")});
  }
  // A flood deep in the tree must not push out what is at the top.
  std::ranges::stable_sort(
      notices, {}, [](const Notice& notice) { return std::ranges::count(notice.subject, '/'); });
  if (const std::size_t count = notices.size(); count > kMostNotices) {
    notices.resize(kMostNotices);
    notices.push_back({".", std::to_string(count - kMostNotices) +
                                " more places that the host may run have changed."});
  }
  if (!now.is_whole) {
    notices.push_back(
        {".", "The checkout is too large for odh to check all that the host may run."});
  }
  return notices;
}

}  // namespace odh::checkouts
