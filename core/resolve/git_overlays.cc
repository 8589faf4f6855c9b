#include "resolve/git_overlays.h"

#include "base/path.h"
#include "policy/git_quoting.h"

namespace odh::resolve {
namespace {

std::string own_excludes(const Repository& repository, const GitConfig& user,
                         const policy::FileJudge& judge, const Inputs& inputs) {
  const std::string& home = inputs.locations.home;
  std::string file = git_config_folder(inputs.env, home) + "/ignore";
  for (const GitConfig* config : {&user, &repository.config}) {
    for (const std::string& path : config->paths("core", "excludesfile", home)) {
      std::string named = absolute_path(path, repository.checkout);
      if (config->is_users || !is_on_another_share(named, repository.checkout))
        file = std::move(named);
    }
  }
  file = resolve_path(file).real;
  if (!judge.judge(file, false).read.allowed) return {};
  return read_untrusted(file, policy::kMaxGitConfigBytes) + "\n";
}

}  // namespace

std::vector<GitOverlay> git_overlays(const std::vector<protocol::Cover>& covers,
                                     const std::map<std::string, Repository>& repositories,
                                     const GitConfig& user, const policy::FileJudge& judge,
                                     const Inputs& inputs) {
  const Repository yet_to_be_made{inputs.workspace, inputs.workspace + "/.git"};
  std::map<std::string, GitOverlay> by_checkout;
  for (const protocol::Cover& cover : covers) {
    if (!cover.hidden || !is_within(parent_of(cover.path), inputs.workspace)) continue;
    const Repository* repository = repository_of(cover.path, repositories);
    if (repository == nullptr) repository = &yet_to_be_made;
    const auto [entry, is_new] = by_checkout.try_emplace(repository->checkout);
    GitOverlay& overlay = entry->second;
    if (is_new) {
      overlay = {policy::literal_pattern(repository->git_dir),
                 own_excludes(*repository, user, judge, inputs)};
    }
    overlay.excludes +=
        "/" + policy::literal_pattern(relative_to(cover.path, repository->checkout)) + "\n";
    overlay.hides_tracked = overlay.hides_tracked || cover.tracked;
  }
  std::vector<GitOverlay> overlays;
  overlays.reserve(by_checkout.size());
  for (auto& entry : by_checkout) overlays.push_back(std::move(entry.second));
  return overlays;
}

}  // namespace odh::resolve
