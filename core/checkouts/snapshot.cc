#include "checkouts/snapshot.h"

#include "base/error.h"
#include "base/memory_file.h"
#include "checkouts/side.h"
#include "checkouts/uncommitted.h"

namespace odh::checkouts {
namespace {

/// `parent` itself if it has that tree.
std::string commit_of(Workbench& bench, const std::string& tree, const std::string& parent,
                      const std::string& message, const Strings& variables) {
  Strings arguments{"commit-tree", tree};
  if (!parent.empty()) {
    if (trim(bench.git().output({"rev-parse", parent + "^{tree}"})) == tree) return parent;
    arguments.insert(arguments.end(), {"-p", parent});
  }
  const Fd text = memory_file(std::string(trim(message)) + "\n");
  return std::string(trim(bench.git().output(arguments, text.get(), variables)));
}

}  // namespace

std::string snapshot(const Checkout& checkout, const std::string& store, const Environment& env) {
  Workbench bench(checkout.root, store, env);
  const std::string head = Side(bench.loan().host()).commit();
  return commit_of(bench, stage_everything(bench, env), head, "Uncommitted work",
                   {"GIT_AUTHOR_DATE=@1 +0000", "GIT_COMMITTER_DATE=@1 +0000"});
}

std::string commit_snapshot(const Checkout& checkout, const std::string& store,
                            const Environment& env, const std::string& message) {
  Workbench bench(checkout.root, store, env);
  Side host(bench.loan().host());
  if (!host.operation.empty()) {
    throw Error(host.operation + " is in progress in " + printable(checkout.root) +
                ". Finish or abort it.");
  }
  Strings identity;
  for (const std::string name :
       {"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"}) {
    if (!env.get(name).empty()) identity.push_back(name + "=" + env.get(name));
  }
  const std::string before = host.commit();
  const std::string tree = stage_everything(bench, env);
  refuse_filtered(bench, env, before, tree);
  std::string after = commit_of(bench, tree, before, message, identity);

  Folder::Lock index(host.dir.own(), "index");
  if (const Fd staged = bench.git_dir().open("index"); staged) index.fill(staged.get());
  const bool is_detached = is_object_id(host.head);
  host.dir.set_head(host.head, is_detached ? after : host.head, [&] {
    if (!is_detached) host.set(host.head, after);
  });
  if (bench.git_dir().has("index")) index.commit();
  if (after != before) host.dir.log("HEAD", before, after);
  return after;
}

}  // namespace odh::checkouts
