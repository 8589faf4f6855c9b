#include "environments/overview.h"

#include "checkouts/executed_files.h"
#include "environments/adoption.h"
#include "environments/start_log.h"

namespace odh::environments {
namespace {

struct Status {
  std::string state, detail;
};

Status status_of(const Site& site) try {
  const auto container = site.record.made ? site.inspect() : std::nullopt;
  return container ? Status{container->state, container->detail} : Status{"absent"};
} catch (const Error& error) {
  return {"unreachable", error.what()};
}

Json or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

}  // namespace

Json describe(const Site& site, bool with_files) {
  const Record& record = site.record;
  const Made made = record.made.value_or(Made());
  const Status status = status_of(site);
  Json::Object fields = {{"id", record.id},
                         {"name", record.name()},
                         {"project", record.project},
                         {"checkout", record.folder},
                         {"state", status.state},
                         {"detail", status.detail},
                         {"runtime", or_null(made.runtime)},
                         {"container", or_null(status.state == "absent" ? "" : made.container)},
                         {"user", or_null(made.user)},
                         {"folder", or_null(made.folder)},
                         {"waits_for", or_null(record.blocked_on)},
                         {"failure", or_null(record.failure)}};
  Json::Array notices;
  for (const checkouts::Notice& notice : site.notices(with_files)) {
    notices.emplace_back(Json::Object{{"subject", notice.subject}, {"text", notice.text}});
  }
  fields.emplace_back("notices", notices);
  return fields;
}

Json::Array describe_all(Context context) {
  // A runtime's programs run on the host, so none may come from a folder that a container writes.
  for (const Record& record : context.registry().all()) {
    context.env = Site(context, record).env;
  }
  try {
    adopt_all(context,
              runtimes::select(context.plugins, *context.config, context.env, false)->list());
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): each environment says why.
  }
  Json::Array all;
  for (const Record& record : context.registry().all())
    all.push_back(describe({context, record}, true));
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
  if (site.record.made && site.inspect()) {
    site.own_runtime()->logs(site.record.name(), follow, site.sources().progress);
  }
}

}  // namespace odh::environments
