#include "checkouts/diff.h"

#include <algorithm>

#include "base/error.h"
#include "base/number.h"
#include "checkouts/lending.h"
#include "checkouts/workbench.h"

namespace odh::checkouts {
namespace {

constexpr std::size_t kMostFiles = 1000, kLongestPatch = 256 << 10, kMostBytes = 4 << 20;
/// Of git's output, which has each patch whole.
constexpr std::size_t kMostRead = 32 << 20;

struct Change {
  FileDiff file;       ///< With the paths as git has them.
  bool has_two_parts;  ///< git shows a change of type as a removal and an addition.
};

/// From the output of --raw --numstat -z, which lists each file in the one form, then in the other.
std::vector<Change> parse_changes(std::string_view text) {
  const auto fields = split(text, '\0');
  std::vector<Change> changes;
  std::size_t at = 0;
  while (at < fields.size() && fields[at].starts_with(':')) {
    const char letter = fields[at][fields[at].rfind(' ') + 1];
    FileDiff file;
    if (letter == 'R') file.old_path = fields.at(++at);
    file.path = fields.at(++at);
    file.status = letter == 'A'   ? "added"
                  : letter == 'D' ? "deleted"
                  : letter == 'R' ? "renamed"
                                  : "modified";
    changes.push_back({std::move(file), letter == 'T'});
    ++at;
  }
  for (auto& [file, ignored] : changes) {
    const auto counts = split(fields.at(at), '\t');
    file.binary = counts.at(0) == "-";
    file.additions = parse_integer(counts.at(0)).value_or(0);
    file.deletions = parse_integer(counts.at(1)).value_or(0);
    at += file.old_path.empty() ? 1 : 3;
  }
  return changes;
}

/// Takes one file's part off the front of `text`, and returns its hunks. No line of a file can pass
/// for a header, since each has a sign before it.
std::string_view take_hunks(std::string_view& text) {
  const std::size_t end = std::min(text.find("\ndiff --git "), text.size() - 1) + 1;
  const std::string_view part = text.substr(0, end);
  text.remove_prefix(part.size());
  const std::size_t start = part.find("\n@@ ");
  return start == std::string_view::npos ? "" : part.substr(start + 1);
}

}  // namespace

Diff diff(const Checkout& checkout, const std::string& store, const Environment& env,
          const std::string& base, const std::string& commit) {
  for (const std::string& id : {base, commit}) {
    if (!is_object_id(id)) throw Error("'" + printable(id) + "' is not the full id of a commit.");
  }
  const TemporaryFolder folder(store);
  const Loan loan = loan_of(usable_repository(checkout.root, env), folder.path(), "");
  HostGit git(loan, env);
  const auto comparing = [&](const Strings& options) {
    // Larger files count as binary, which bounds git's work on each.
    Strings arguments{"-c", "core.bigFileThreshold=8m", "diff-tree", "-r", "-M"};
    arguments.insert(arguments.end(), {"--no-ext-diff", "--no-textconv", base, commit});
    arguments.insert(arguments.end(), options.begin(), options.end());
    return arguments;
  };
  std::vector<Change> changes =
      parse_changes(git.output(comparing({"--raw", "--numstat", "-z", "--"})));
  Diff result{{}, changes.size() > kMostFiles};
  if (result.truncated) changes.resize(kMostFiles);

  const std::string patches = git.beginning(comparing({"-p", "--"}), kMostRead);
  std::string_view rest = patches;
  std::size_t left = kMostBytes;
  for (auto& [file, has_two_parts] : changes) {
    std::string hunks(take_hunks(rest));
    if (has_two_parts) hunks += take_hunks(rest);
    const std::size_t room = std::min(left, kLongestPatch);
    if (hunks.size() > room || (rest.empty() && patches.size() == kMostRead)) {
      hunks.resize(std::min(hunks.size(), room));
      hunks.resize(hunks.rfind('\n') + 1);
      file.truncated = true;
    }
    left -= hunks.size();
    file.patch = valid_utf8(hunks);
    file.path = valid_utf8(file.path);
    file.old_path = valid_utf8(file.old_path);
    result.files.push_back(std::move(file));
  }
  return result;
}

}  // namespace odh::checkouts
