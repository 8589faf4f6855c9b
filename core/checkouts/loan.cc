#include "checkouts/loan.h"

#include <algorithm>

#include "base/path.h"
#include "base/wire.h"

namespace odh::checkouts {
namespace {

/// Records outlive the build that wrote them.
constexpr std::string_view kFormat = "odh-git 1\n";

Strings flat(const Refs& refs) {
  Strings items;
  for (const auto& [name, value] : refs) items.insert(items.end(), {name, value});
  return items;
}

Refs paired(const Strings& items) {
  Refs refs;
  for (std::size_t n = 0; n + 1 < items.size(); n += 2) refs[items[n]] = items[n + 1];
  return refs;
}

}  // namespace

std::string read_record(const std::string& file) {
  if (file_type(file) == FileType::missing) return {};
  std::string bytes =
      Folder(std::string(parent_of(file))).read(std::string(name_of(file)), 1 << 28);
  if (bytes.starts_with(kFormat)) return bytes.erase(0, kFormat.size());
  throw Error(printable(file) + " is damaged, or from another version of odh. Remove the " +
              "environment with odh rm");
}

void write_record(const std::string& file, const std::string& bytes) {
  replace_file(file, std::string(kFormat) + bytes);
}

std::string Loan::inner_folder() const {
  return join_path(kInside, name_of(folder));
}

std::string Loan::empty_tree() const {
  return is_sha256 ? "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
                   : "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
}

Ledger Ledger::read(const Loan& loan) {
  const std::string bytes = read_record(loan.folder + "/ledger");
  Ledger ledger;
  std::string base;
  Strings users, kept, set_aside, refused;
  wire::Reader{bytes}(base, ledger.head, ledger.shallow, users, kept, set_aside, refused,
                      ledger.first_index);
  ledger.base = parse_refs(base);
  ledger.users = paired(users);
  ledger.kept = paired(kept);
  ledger.set_aside = paired(set_aside);
  ledger.refused = paired(refused);
  return ledger;
}

void Ledger::write(const Loan& loan) const {
  wire::Writer out;
  out(format_refs(base), head, shallow, flat(users), flat(kept), flat(set_aside), flat(refused),
      first_index);
  write_record(loan.folder + "/ledger", out.bytes);
}

std::string state_of(const Loan& loan) try {
  wire::Writer out;
  for (const auto& stamps : {loan.host().stamps(), loan.inside().stamps()}) {
    if (!std::ranges::all_of(stamps, &FileStamp::settled)) return {};
    for (const FileStamp& stamp : stamps) out(stamp.inode, stamp.changed_ns);
  }
  return std::to_string(std::hash<std::string>()(out.bytes));
} catch (const Error& error) {
  return error.what();
}

Refs work_in(const GitDir& inside, const Refs& refs, const std::string& head) {
  Refs work;
  for (const auto& ref : refs) {
    if (ref.first.starts_with(kBranches) || ref.first.starts_with(kTags) ||
        ref.first.starts_with("refs/notes/") || ref.first.starts_with("refs/staged/")) {
      work.insert(work.end(), ref);
    }
  }
  if (is_object_id(head)) work["HEAD"] = head;
  for (const std::string& id : inside.stashes()) work["stash-" + id.substr(0, 8)] = id;
  return work;
}

}  // namespace odh::checkouts
