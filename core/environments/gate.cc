#include "environments/gate.h"

#include <algorithm>

#include <odh/approval.h>

#include "config/personal.h"
#include "environments/away_mounts.h"
#include "environments/checkout_folders.h"
#include "environments/clusters.h"
#include "review/comparison.h"

namespace odh::environments {
namespace {

using enum approvals::Decision::Verdict;

std::vector<approvals::Changes> approved_sets(const Site& site) {
  std::vector<approvals::Changes> sets;
  for (approvals::Record& record : site.context.approvals.ledger.approvals()) {
    if (record.request.kind != ODH_REQUEST_CONTAINER) continue;
    if (record.request.project == site.checkout.project)
      sets.push_back(std::move(record.request.changes));
  }
  return sets;
}

}  // namespace

Json::Object to_json(const Review& review) {
  return {{"project", review.request.project},
          {"needs_approval", !review.decision.allowed()},
          {"fingerprint", review.request.fingerprint},
          {"reason", review.decision.reason},
          {"changes", review.changes},
          {"notices", review.notices}};
}

std::string config_file(const checkouts::Checkout& checkout, const std::string& name) {
  std::string file = plans::find_config(checkout.folder, name);
  if (!file.empty()) return file;
  throw UsageError(
      printable(checkout.folder) +
      R"( has no devcontainer config. Write {"image": "NAME"} to .devcontainer/devcontainer.json.)");
}

plans::Plan read_plan(const Site& site, bool refresh) {
  plans::Sources sources = site.sources();
  sources.refresh = refresh;
  const config::Personal own = config::personal_for(*site.context.config, site.checkout.project);
  sources.additions = {site.context.config->file, own.features, own.mounts, checkout_folders(site)};
  if (site.record.is_away()) skip_binds(sources.additions.mounts);
  return plans::resolve(site.checkout, config_file(site.checkout, site.record.config_name),
                        sources);
}

approvals::Decision decide(const Site& site, const approvals::Changes& effects) {
  const Context& context = site.context;
  if (effects.empty())
    return {allow, "odh", "nothing in the container's settings acts on the host"};
  approvals::Decision decision = context.approvals.decide(
      *context.config, site.env,
      approvals::make_request(ODH_REQUEST_CONTAINER, site.checkout.project, effects),
      context.progress.stop);
  const auto covers = [&](const approvals::Changes& set) {
    return review::is_covered(effects, set);
  };
  if (decision.verdict != ask || std::ranges::none_of(approved_sets(site), covers)) return decision;
  return {allow, "user", "the user had approved it for this project", true};
}

Review review_of(const Site& site, const plans::Plan& plan) {
  const Context& context = site.context;
  review::Examination found = review::examine(plan, *context.config);
  Review review{
      {approvals::make_request(ODH_REQUEST_CONTAINER, site.checkout.project, found.changes),
       decide(site, found.changes)},
      {},
      std::move(found),
      plan.notices};
  const approvals::Changes& effects = review.request.changes;
  if (effects.empty()) return review;
  review.changes = review::compare(effects, approved_sets(site), review.found.origins);
  if (!review.decision.allowed() && site.record.made &&
      site.record.made->access != digest_of_access(plan)) {
    review.notices.emplace_back(
        "If a start waits for this, approving replaces the container. Its files outside the "
        "workspace and named volumes are then lost.");
  }
  return review;
}

Review admit(Site& site, const plans::Plan& plan, std::string action) {
  Review review = review_of(site, plan);
  // Nobody is asked about what cannot start.
  if (site.record.is_away()) workspace_mounts(site, plan, review.found);
  if (site.record.is_on_cluster()) require_fit_for_cluster(site, plan);
  approvals::Service& approvals = site.context.approvals;
  const approvals::Decision& decision = review.decision;
  if (site.record.blocked_on != review.request.fingerprint || decision.verdict != ask)
    stop_waiting(site);
  if (decision.verdict == ask) {
    site.record.blocked_action = std::move(action);
    site.record.blocked_on = review.request.fingerprint;
    site.save();
    approvals.questions.offer(review.request);
  } else if (decision.by != "user" && !review.request.changes.empty()) {
    approvals.ledger.log(review.request, decision);  // The user's was logged when it was given.
  }
  if (decision.allowed()) return review;
  throw Blocked("nothing was started, because " + decision.reason, review);
}

void stop_waiting(Site& site) {
  const std::string fingerprint = std::exchange(site.record.blocked_on, "");
  if (fingerprint.empty()) return;
  site.record.blocked_action.clear();
  site.save();
  if (std::ranges::count(site.context.registry().all(), fingerprint, &Record::blocked_on) == 0) {
    site.context.approvals.questions.withdraw(fingerprint);
  }
}

}  // namespace odh::environments
