#include "policy/git_settings.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/text.h"

namespace odh::policy {
namespace {

/// Settings that name no program and no file, whatever their value. "section.*" is all of a
/// section.
constexpr std::string_view kHarmless =
    " advice.* am.threeway apply.whitespace author.email author.name blame.date"
    " checkout.defaultremote"
    " color.* column.* commit.cleanup commit.gpgsign commit.verbose committer.email committer.name"
    " core.abbrev core.autocrlf core.bare core.commentchar core.commitgraph core.compression"
    " core.eol core.filemode core.fscache core.ignorecase core.logallrefupdates core.longpaths"
    " core.multipackindex core.precomposeunicode core.preloadindex core.quotepath"
    " core.repositoryformatversion core.safecrlf core.sparsecheckout core.sparsecheckoutcone"
    " core.symlinks core.untrackedcache core.whitespace diff.algorithm diff.colormoved"
    " diff.context diff.mnemonicprefix diff.noprefix diff.renamelimit diff.renames"
    " extensions.compatobjectformat extensions.objectformat extensions.refstorage"
    " extensions.relativeworktrees extensions.worktreeconfig feature.manyfiles fetch.parallel"
    " fetch.prune fetch.prunetags fetch.writecommitgraph gc.auto gc.autodetach gc.autopacklimit"
    " grep.linenumber grep.patterntype http.postbuffer index.sparse index.version"
    " init.defaultbranch lfs.access lfs.locksverify lfs.repositoryformatversion log.date"
    " log.decorate log.follow maintenance.auto merge.conflictstyle merge.ff merge.log"
    " merge.renamelimit pack.threads pack.window protocol.version pull.ff pull.rebase"
    " push.autosetupremote push.default push.followtags rebase.autosquash rebase.autostash"
    " rebase.updaterefs receive.denycurrentbranch receive.denynonfastforwards remote.fetch"
    " remote.gh-resolved remote.mirror remote.partialclonefilter remote.promisor remote.prune"
    " remote.push remote.tagopt rerere.autoupdate rerere.enabled status.* submodule.active"
    " submodule.branch submodule.ignore tag.gpgsign tag.sort uploadpack.allowanysha1inwant"
    " uploadpack.allowfilter user.email user.name user.useconfigonly ";

/// Settings whose value is an address, or a remote's name, which git also takes as an address.
constexpr std::string_view kAddresses =
    " branch.pushremote branch.remote extensions.partialclone remote.pushdefault remote.pushurl"
    " remote.url submodule.url ";

bool listed(std::string_view list, const std::string& section, const std::string& name) {
  return list.find(" " + section + "." + name + " ") != std::string_view::npos;
}

/// "helper::address" and unknown schemes make git run a program of that name.
bool is_plain_address(std::string_view address) {
  static const Strings schemes = {"https", "http", "ssh", "git", "git+ssh", "file"};
  if (address.starts_with('-') || address.find('\n') != std::string_view::npos) return false;
  const std::size_t colon = address.find(':');
  if (colon == std::string_view::npos) return true;
  const std::string_view after = address.substr(colon);
  if (after.starts_with("://")) return contains(schemes, address.substr(0, colon));
  return !after.starts_with("::");
}

/// A submodule's config points at its checkout, which must lie in the superproject's.
bool is_submodule_checkout(std::string_view worktree, std::string_view git_dir) {
  const std::size_t modules = git_dir.find("/.git/modules/");
  if (modules == std::string_view::npos) return false;
  const std::string checkout = absolute_path(worktree, git_dir);
  return is_within(checkout, git_dir.substr(0, modules)) && checkout.size() > modules &&
         (checkout + "/").find("/.git/") == std::string::npos;
}

}  // namespace

bool is_harmless(const GitSetting& setting, std::string_view git_dir) {
  if (listed(kAddresses, setting.section, setting.name)) return is_plain_address(setting.value);
  if (setting.section == "branch") return setting.name != "mergeoptions";
  if (setting.is("submodule", "update")) return !setting.value.starts_with('!');
  if (setting.is("core", "worktree")) return is_submodule_checkout(setting.value, git_dir);
  return listed(kHarmless, setting.section, setting.name) ||
         listed(kHarmless, setting.section, "*");
}

std::optional<std::string> unsafe_script_change(std::string_view name, std::string_view before,
                                                std::string_view after) {
  const std::vector<std::string_view> known = split(before, '\n');
  const std::set<std::string_view> kept(known.begin(), known.end());
  for (const std::string_view line : split(after, '\n')) {
    const std::string_view step = trim(line), verb = step.substr(0, step.find_first_of(" \t\r"));
    // A merge strategy with a slash in it is the path of a program.
    const bool runs = name == "git-rebase-todo" ? verb.starts_with('x') || verb.starts_with("ex")
                                                : step.find('/') != std::string_view::npos;
    if (runs && !kept.contains(line)) return "\"" + std::string(step.substr(0, 80)) + "\"";
  }
  return std::nullopt;
}

std::optional<std::string> unsafe_git_change(std::string_view before, std::string_view after,
                                             std::string_view git_dir) {
  auto was = parse_git_config(before), now = parse_git_config(after);
  if (!was || !now) return "text that odh cannot read as git settings";
  const auto harmless = [&](const GitSetting& setting) { return is_harmless(setting, git_dir); };
  std::erase_if(*was, harmless);
  std::erase_if(*now, harmless);
  // Order counts, since a later value overrides an earlier one.
  const auto [old_one, new_one] = std::ranges::mismatch(*was, *now);
  if (new_one != now->end() && now->size() >= was->size()) return new_one->key();
  if (old_one != was->end()) return old_one->key();
  return std::nullopt;
}

}  // namespace odh::policy
