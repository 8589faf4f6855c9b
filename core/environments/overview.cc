#include "environments/overview.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "checkouts/executed_files.h"
#include "checkouts/worktrees.h"
#include "environments/adoption.h"
#include "environments/busy.h"
#include "environments/porter.h"
#include "environments/start_log.h"
#include "nodes/link.h"

namespace odh::environments {
namespace {

struct Status {
  std::string state, detail;
};

using Inspect = std::function<std::optional<runtimes::Container>()>;

Status status_of(const Site& site, const Inspect& inspect) try {
  const auto container = site.record.made ? inspect() : std::nullopt;
  return container ? Status{container->state, container->detail} : Status{"absent"};
} catch (const Error& error) {
  return {"unreachable", error.what()};
}

/// Asks each runtime once for all its containers, and the nodes side by side.
class Census {
 public:
  using Containers = std::vector<runtimes::Container>;

  explicit Census(const Context& context) : context_(context) {
    const std::vector<Record> records = context.registry().all();
    for (const nodes::Node& node : nodes::Registry(context.database).all()) {
      const bool is_used = std::ranges::count(records, node.name, &Record::node) != 0;
      nodes_[node.name] = std::async(std::launch::async, [&context, node, is_used] {
        // Otherwise it is asked only in case it has something to adopt.
        constexpr int kGlanceMs = 250;
        is_used ? context.require_answer(node.name, context.env)
                : nodes::require_answer(node, context.locations, context.env, kGlanceMs);
        return without_porters(*context.runtime({node.name}, context.env));
      });
    }
  }

  /// Throws Error each time, if the runtime failed.
  const Containers& of(const Host& host) {
    const auto node = nodes_.find(host.node);
    if (node != nodes_.end() &&
        (host.place.empty() || host.place == context_.node(host.node).destination))
      return node->second.get();
    if (const auto found = lists_.find(host); found != lists_.end()) return found->second.get();
    const runtimes::RuntimePtr runtime = context_.runtime(host, context_.env);
    const auto list = [runtime] { return without_porters(*runtime); };
    return lists_
        .try_emplace({host.node, runtime->name(), host.place},
                     std::async(std::launch::deferred, list))
        .first->second.get();
  }

  /// Takes in what has lost its record, on the nodes and where the config puts new environments.
  void adopt() {
    const auto attempt = [&](Host host) {
      try {
        if (host.node.empty()) {
          const runtimes::RuntimePtr runtime = context_.runtime(host, context_.env);
          host = {"", runtime->name(), runtime->locate().place};
        }
        adopt_all(context_, host.node, !(host.node + host.place).empty(), of(host));
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): each environment says why.
      }
    };
    attempt({"", context_.config->plugins.runtime});
    for (const auto& [name, list] : nodes_) attempt({name});
  }

  std::optional<runtimes::Container> find(const Record& record) {
    const auto& all = of(context_.host_of(record));
    const auto found = std::ranges::find(all, record.name(), &runtimes::Container::name);
    return found == all.end() ? std::nullopt : std::optional(*found);
  }

 private:
  static Containers without_porters(const runtimes::Runtime& runtime) {
    Containers all = runtime.list();
    if (runtime.is_remote()) std::erase_if(all, is_porter);
    return all;
  }

  const Context& context_;
  std::map<std::string, std::shared_future<Containers>> nodes_;
  std::map<Host, std::shared_future<Containers>> lists_;
};

/// Side by side, since each may search a checkout.
std::vector<checkouts::Notices> notices_of(const std::vector<const Site*>& sites, bool with_files) {
  constexpr unsigned kMostThreads = 8;
  std::vector<checkouts::Notices> all(sites.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t n = next++; n < all.size(); n = next++) all[n] = sites[n]->notices(with_files);
  };
  std::vector<std::future<void>> workers(
      std::clamp(std::thread::hardware_concurrency(), 1U, kMostThreads));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return all;
}

Json describe(const Site& site, const checkouts::Notices& found, const Inspect& inspect) {
  const Record& record = site.record;
  const Made made = record.made.value_or(Made());
  const Status status = status_of(site, inspect);
  Json::Object fields = {{"id", record.id},
                         {"name", record.name()},
                         {"project", record.project},
                         {"checkout", record.folder},
                         {"branch", or_null(checkouts::branch_of(site.checkout, site.env))},
                         {"busy", or_null(busy_with(site.store()))},
                         {"state", status.state},
                         {"detail", status.detail},
                         {"node", or_null(record.node)},
                         {"place", or_null(record.place)},
                         {"runtime", or_null(made.runtime)},
                         {"container", or_null(status.state == "absent" ? "" : made.container)},
                         {"user", or_null(made.user)},
                         {"folder", or_null(made.folder)},
                         {"waits_for", or_null(record.blocked_on)},
                         {"failure", or_null(record.failure)}};
  Json::Array notices;
  for (const checkouts::Notice& notice : found) {
    notices.emplace_back(Json::Object{{"subject", notice.subject}, {"text", notice.text}});
  }
  fields.emplace_back("notices", notices);
  return fields;
}

}  // namespace

Json describe(const Site& site, bool with_files) {
  return describe(site, site.notices(with_files), [&] {
    site.require_answer();
    return site.inspect();
  });
}

Json::Array describe_all(Context context, bool with_files) {
  std::map<std::string, Site> known;
  const auto site_of = [&](const Record& record) -> Site& {
    return known.try_emplace(record.id, context, record).first->second;
  };
  // A runtime's programs run on the host, so none may come from a folder that a container writes.
  for (const Record& record : context.registry().all()) {
    const Environment& env = site_of(record).env;
    if (env.get("PATH") == context.env.get("PATH")) continue;
    context.env = env;
    known.clear();
  }
  Census census(context);
  census.adopt();
  std::vector<const Site*> sites;
  for (const Record& record : context.registry().all()) {
    site_of(record).record = record;
    sites.push_back(&site_of(record));
  }
  const std::vector<checkouts::Notices> notices = notices_of(sites, with_files);
  Json::Array all;
  for (std::size_t n = 0; n < sites.size(); ++n)
    all.push_back(describe(*sites[n], notices[n], [&] { return census.find(sites[n]->record); }));
  return all;
}

Json accept_files(const Site& site) {
  Json before = describe(site, true);
  if (site.record.made)
    checkouts::accept_executed_files(site.checkout, site.store(), site.env, false);
  return before;
}

Json to_json(const Project& project) {
  return Json::Object{{"id", project.id}, {"path", project.path}};
}

void show_logs(const Site& site, bool follow) {
  if (!site.context.registry().find(site.record.id)) {
    throw Error(printable(site.record.folder) + " has no environment. `odh ls` lists them.");
  }
  site.context.progress.say(read_start_log(site.store()));
  show_container_logs(site, follow);
}

void show_container_logs(const Site& site, bool follow) {
  if (site.record.made && site.inspect()) {
    site.own_runtime()->logs(site.record.name(), follow, site.sources().progress);
  }
}

}  // namespace odh::environments
