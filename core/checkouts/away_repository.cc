#include "checkouts/away_repository.h"

#include <filesystem>

#include "base/error.h"
#include "base/memory_file.h"
#include "checkouts/arrival.h"
#include "checkouts/departure.h"

namespace odh::checkouts {
namespace {

/// Each line is a word and its value. A symbolic ref has a third word, and so is no ref to odh.
constexpr const char* kReport = R"sh(set -e
head=$(git symbolic-ref -q HEAD || git rev-parse --verify HEAD)
echo "head $head"
git for-each-ref --format='%(objectname) %(refname)%(if)%(symref)%(then) symbolic%(end)'
if git rev-parse -q --verify refs/stash >/dev/null; then
  git rev-list -g refs/stash -- | while read -r id; do echo "stash $id"; done
fi
cd "$GIT_DIR"
for name in *; do echo "has $name"; done
for file in worktrees/*/HEAD rebase-*/head-name worktrees/*/rebase-*/head-name; do
  if test -f "$file" && read -r line <"$file"; then echo "uses ${line#ref: }"; fi
done)sh";

}  // namespace

Side AwayRepository::read() {
  const std::string report = git_.output(kReport);
  std::string head, stashes;
  std::set<std::string> names, in_use;
  for (const std::string_view line : split(report, '\n')) {
    const std::string value(line.substr(line.find(' ') + 1));
    if (line.starts_with("head ")) head = value;
    if (line.starts_with("has ")) names.insert(value);
    if (line.starts_with("uses ")) in_use.insert(value);
    if (line.starts_with("stash ") && is_object_id(value)) stashes += "0 " + value + "\n";
  }
  if (!is_object_id(head) && !(head.starts_with(kBranches) && is_ref_name(head)))
    throw Error("the environment's HEAD names no branch or commit. Repair it");

  // What is the same is left alone, or each exchange would make news.
  const GitDir mirror = loan_.inside();
  const auto write = [&](const std::string& name, const std::string& text) {
    if (mirror.own().read(name, 1 << 30) != text)
      replace_file(mirror.own().path() + "/" + name, text);
  };
  write("HEAD", head_text(head));
  mirror.own().make("logs/refs");
  write("logs/refs/stash", stashes);
  if (const Refs refs = parse_refs(report); refs != mirror.refs()) {
    write("packed-refs", format_refs(refs));
    std::error_code ignored;
    std::filesystem::remove_all(mirror.own().path() + "/refs", ignored);
  }

  Side side(loan_.inside());
  side.operation = operation_by([&](const char* name) { return names.contains(name); });
  side.in_use = std::move(in_use);
  side.forward = std::bind_front(&AwayRepository::update, this);
  return side;
}

void AwayRepository::look_for(const Side& host) {
  std::set<std::string> ids{host.commit()};
  for (const auto& [name, id] : host.refs) {
    if (is_lent(name) || name.starts_with(loan_.own_refs)) ids.insert(id);
  }
  std::erase_if(ids, [&](const std::string& id) {
    return id.empty() || present_.contains(id) || missing_.contains(id);
  });
  if (ids.empty()) return;
  // A partial clone would ask its remote for each one that is missing.
  const std::string found =
      git_.output("GIT_ALLOW_PROTOCOL=none exec git cat-file --batch-check='%(objectname)'",
                  memory_file(join(Strings(ids.begin(), ids.end()), "\n") + "\n").get());
  for (const std::string_view line : split(found, '\n'))
    present_.insert(ids.extract(std::string(line)));
  missing_.merge(ids);
}

Refs AwayRepository::known_of(const Side& host) {
  look_for(host);
  Refs known = host.refs;
  std::erase_if(known, [&](const auto& ref) { return !present_.contains(ref.second); });
  return known;
}

/// Sends all that it lacks along with `id`, since other refs are likely to follow.
void AwayRepository::supply(const std::string& id) {
  if (id.empty() || id == loan_.empty_tree() || present_.contains(id)) return;
  look_for(Side(loan_.host()));
  if (present_.contains(id)) return;
  missing_.insert(id);
  std::string revisions;
  for (const std::string& wanted : missing_) revisions += wanted + "\n";
  for (const std::string& known : present_) revisions += "^" + known + "\n";
  Workbench bench(loan_.checkout, loan_.folder, env_);
  const std::string objects = bench.loan().folder + "/objects";
  pack_for_away(bench, revisions, objects);
  if (const Fd shallow = loan_.host().common().open("shallow"); shallow)
    git_.output(R"(cd "$GIT_DIR" && : >>shallow && exec sort -u -o shallow shallow -)",
                shallow.get());
  const Folder packs(objects + "/pack");
  for (const auto& [name, type] : packs.list("")) {
    if (!name.ends_with(".pack")) continue;
    const bool partial = packs.has(name.substr(0, name.rfind('.')) + ".promisor");
    git_.output(std::string("exec git index-pack --stdin") + (partial ? " --promisor" : ""),
                packs.open(name).get());
  }
  present_.merge(missing_);
}

void AwayRepository::update(const std::string& name, const std::string& from,
                            const std::string& to) {
  const std::string git = "exec git -c core.hooksPath=/dev/null ", target = shell_quote(to);
  if (name == "HEAD" && !is_object_id(to)) {
    git_.output(git + "symbolic-ref HEAD " + target);
    return;
  }
  supply(to);
  const std::string ref = shell_quote(name), old = name == "HEAD" ? "" : " '" + from + "'";
  git_.output(git + "update-ref --no-deref -m 'odh: exchange with the host' " +
              (to.empty() ? "-d " + ref : ref + " " + target) + old);
}

void AwayRepository::move_files(const std::string& from, const std::string& to) {
  supply(to);
  git_.output("git update-index -q --refresh\nexec git read-tree -m -u " + from + " " + to);
}

Fd AwayRepository::move_host_files(const std::string& from, const std::string& to) const {
  Workbench bench(loan_.checkout, loan_.folder, env_);
  return update_files(bench, from, to);
}

}  // namespace odh::checkouts
