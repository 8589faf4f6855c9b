#include "tasks/orders.h"

#include "base/clock.h"
#include "base/random.h"
#include "checkouts/diff.h"
#include "environments/gate.h"
#include "environments/work.h"
#include "hosted/dialect.h"
#include "nodes/registry.h"
#include "tasks/turns.h"
#include "tasks/visit.h"
#include "worktrees/worktrees.h"

namespace odh::tasks {
namespace {

using environments::Context;

void require_server(const Context& context) {
  if (is_served(context.locations)) return;
  throw Error("odh's server runs tasks, and is not running. Start it with `odh serve`.");
}

environments::Site existing_site(const Context& context, const Variant& variant) {
  if (auto site = site_of(context, variant)) return std::move(*site);
  throw Error("variant " + std::to_string(variant.number) + " has no environment");
}

void check(const Context& context, Variant& variant) {
  if (!variant.model.empty()) hosted::provider_and_model(variant.model);
  if (variant.node == "local") variant.node.clear();
  if (!contains({"", "auto"}, variant.node)) nodes::Registry(context.database).get(variant.node);
}

Json describe(const checkouts::Diff& diff) {
  Json::Array files;
  for (const checkouts::FileDiff& it : diff.files) {
    files.emplace_back(Json::Object{{"path", it.path},
                                    {"old_path", or_null(it.old_path)},
                                    {"status", it.status},
                                    {"additions", it.additions},
                                    {"deletions", it.deletions},
                                    {"binary", it.binary},
                                    {"patch", it.patch},
                                    {"truncated", it.truncated}});
  }
  return Json::Object{{"files", files}, {"truncated", diff.truncated}};
}

}  // namespace

Task create(const Context& context, Order order) {
  if (order.variants.empty()) order.variants.emplace_back();
  if (std::ssize(order.variants) > kMostVariants)
    throw UsageError("a task can have at most " + std::to_string(kMostVariants) + " variants");
  const environments::Site source(context, order.checkout);
  Task task{
      .project = order.checkout.project,
      .config_name = order.config_name.empty() ? source.record.config_name : order.config_name,
      .prompt = clean_prompt(order.prompt),
      .base = worktrees::commit_of(context, order.checkout.folder, order.from),
      .created_at = unix_time_ms(),
      .variants = std::move(order.variants)};
  if (order.from.empty()) environments::config_file(order.checkout, task.config_name);
  const std::string mark = to_hex(random_bytes(3));
  for (std::int64_t number = 0; Variant & variant : task.variants) {
    check(context, variant);
    variant.number = ++number;
    variant.branch = branch_name(task.title(), mark, number);
  }
  require_server(context);
  context.registry().add_project(task.project);
  return Board(context.database).add(std::move(task));
}

Task retry(const Context& context, std::int64_t id, std::int64_t number) {
  require_server(context);
  return Board(context.database).change(id, [&](Task& task) {
    Variant& variant = task.variant(number);
    if (task.state != "open") throw Error("the task is " + task.state + ". Start a new one.");
    if (!task.can_retry(variant))
      throw Error("variant " + std::to_string(number) + " has neither failed nor been stopped");
    variant.send_to("queued");
  });
}

Json changes_of(const Context& context, const Task& task, std::int64_t number) {
  const Variant& variant = task.variant(number);
  if (variant.conversation.empty() && task.state != "dismissed") return describe({});
  environments::Site site = existing_site(context, variant);
  const std::string work = environments::snapshot_work(site);
  return describe(checkouts::diff(site.checkout, site.store(), site.env, task.base, work));
}

void answer(const Context& context, const Variant& variant, const std::string& permission,
            const std::string& choice) {
  visit_agent(existing_site(context, variant), [&](const hosted::Client& client) {
    if (!client.answer(permission, choice)) throw Error("that request no longer waits");
  });
}

}  // namespace odh::tasks
