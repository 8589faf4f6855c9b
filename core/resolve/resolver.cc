#include "resolve/resolver.h"

#include <algorithm>

#include "base/path.h"
#include "base/user.h"
#include "resolve/git_rules.h"
#include "resolve/host_rules.h"
#include "resolve/program_rules.h"
#include "resolve/user_rules.h"
#include "resolve/workspace_names.h"
#include "resolve/workspace_rules.h"

namespace odh::resolve {
namespace {

constexpr std::size_t kMostCovers = 30'000;

Strings allowed_sockets(RuleList& list, const Inputs& inputs) {
  Strings sockets;
  for (const config::Entry& entry : inputs.settings.allow_unix_sockets) {
    const bool lifts = entry.value.starts_with('!');
    const ResolvedPath socket = list.resolve(entry.value.substr(lifts ? 1 : 0));
    const auto trusted = [&](const std::string& link) { return list.links.contains(link); };
    if (lifts) {
      std::erase(sockets, socket.real);
    } else if (std::ranges::all_of(socket.links, trusted)) {
      sockets.push_back(socket.real);
    }
  }
  return sockets;
}

}  // namespace

FilePolicy Resolver::resolve(const Inputs& inputs) {
  const std::string& workspace = inputs.workspace;
  if (is_root(workspace) || is_within(workspace, "/proc") || is_within(workspace, "/sys")) {
    throw Error(workspace + " cannot be a workspace. Run odh in a project, or pass --workspace.");
  }
  RuleList list(inputs);
  add_user_rules(list, inputs);
  add_default_rules(list, inputs);
  add_own_files(list, inputs);
  add_program_rules(list, inputs, indexes_);
  if (is_superuser()) add_root_rules(list, indexes_);
  const GitConfig user = user_git_config(inputs.env, list.home());
  add_git_identity(list, user);
  add_enclosing_checkouts(list, user, inputs.env);

  auto index = indexes_.get(workspace, WorkspaceNames::key(inputs.settings),
                            [&] { return WorkspaceNames(inputs.settings).filter(); });
  index::Snapshot indexed = index->current();
  if (indexed->size() > kMostCovers) {
    throw Error("more than " + std::to_string(kMostCovers) + " files in " + workspace +
                " are hidden or protected one by one. Hide whole folders, with patterns that end "
                "in a slash.");
  }
  const WorkspaceFindings findings = add_workspace_rules(list, inputs, *indexed, user, tracking_);

  policy::FileJudge judge(std::move(list.rules));
  if (const policy::Ruling root = judge.judge(workspace, true).read; !root.allowed) {
    throw Error("the workspace " + workspace + " is itself hidden: " + root.reason->rule);
  }
  Layout layout = lay_out(judge, list);
  for (protocol::Cover& cover : layout.covers) {
    const auto known = findings.hidden.find(cover.path);
    if (cover.hidden && known != findings.hidden.end()) cover = known->second.cover;
  }
  auto overlays = git_overlays(layout.covers, findings.repositories, user, judge, inputs);
  return {std::move(judge),        std::move(layout),
          std::move(list.sources), allowed_sockets(list, inputs),
          std::move(overlays),     std::move(list.notices),
          std::move(index),        std::move(indexed)};
}

}  // namespace odh::resolve
