#include "environments/mounts.h"

#include <algorithm>

#include "base/path.h"
#include "environments/agent_mounts.h"
#include "environments/away_mounts.h"
#include "environments/helper_mounts.h"
#include "resolve/digest.h"

namespace odh::environments {
namespace {

using checkouts::is_read_only;
using review::lay_over;
using runtimes::Mount;

Json& member(Json& object, const std::string& key, const Json& otherwise) {
  Json::Object& members = object.as_object();
  const auto found = std::ranges::find(members, key, &Json::Object::value_type::first);
  return found != members.end() ? found->second : members.emplace_back(key, otherwise).second;
}

void add_to_service(Json& service, const Mounts& mounts) {
  Json::Array& volumes = member(service, "volumes", Json::Array{}).as_array();
  for (const Mount& mount : mounts) {
    const std::string target = compose::escaped(mount.target);
    std::erase_if(volumes, [&](const Json& it) { return it.at("target").as_string() == target; });
    Json::Object volume = {{"type", mount.type == "own" ? "volume" : mount.type},
                           {"target", target},
                           {"read_only", is_read_only(mount)}};
    if (!mount.source.empty()) volume.emplace_back("source", compose::escaped(mount.source));
    volumes.emplace_back(std::move(volume));
  }
}

/// Compose may run a provider after a service has started, so no service can write its files.
void freeze(Mounts& pins, const Mounts& own, const Strings& files) {
  for (const Mount& mount : own) {
    if (mount.type == "bind" && contains(files, mount.source)) pins.push_back(mount);
  }
  for (Mount& pin : pins) {
    if (contains(files, pin.source)) pin.options = {"readonly"};
  }
}

/// What is in `runArgs` stays as it is written, and an engine takes one mount for a target.
void require_replaceable(const plans::Plan& plan, const Mounts& own, const Mounts& added) {
  for (const Mount& mount : added) {
    if (std::ranges::count(own, mount.target, &Mount::target) >
        std::ranges::count(plan.mounts, mount.target, &Mount::target)) {
      throw UsageError(
          "runArgs mounts a git directory, or a part of one, which odh must replace with the "
          "environment's own. Move that mount to \"mounts\".");
    }
  }
}

}  // namespace

Mounts pins_for(const Mounts& own, const Strings& sources) {
  std::map<std::string, std::string> pinned;
  for (const Mount& outer : own) {
    if (outer.type != "bind" || is_read_only(outer)) continue;
    for (std::string path : sources) {
      for (; path != outer.source && is_within(path, outer.source); path = parent_of(path)) {
        const std::string target = join_path(outer.target, relative_to(path, outer.source));
        const auto hides = [&](const Mount& other) {
          return other.target.size() > outer.target.size() && is_within(target, other.target);
        };
        if (std::ranges::none_of(own, hides)) pinned[target] = path;
      }
    }
  }
  Mounts pins;
  for (const auto& [target, source] : pinned) pins.push_back({"bind", source, target});
  return pins;
}

MountsByService added_mounts(const Site& site, const plans::Plan& plan,
                             const review::Examination& found) {
  if (site.record.is_away()) {
    MountsByService added = workspace_mounts(site, plan, found);
    lay_over(added[""], own_mounts(site.context));
    return added;
  }
  Strings sources = found.followed;
  // No container sees into the host's git directories.
  for (std::string& source : sources) source = source.substr(0, (source + "/").find("/.git/"));
  MountsByService added;
  for (auto service = found.mounts.rbegin(); service != found.mounts.rend(); ++service) {
    Mounts& ours = added[service->first] = pins_for(service->second, sources);
    freeze(ours, service->second, found.provider_files);
    Mounts all = service->second;
    lay_over(all, ours);
    std::erase_if(all, [](const Mount& mount) { return mount.type != "bind"; });
    lay_over(ours, site.git().prepare(all));
  }
  if (!plan.compose) require_replaceable(plan, found.mounts.at(""), added[""]);
  added[""].push_back(provide_helper(site.context));
  added[""].push_back(provide_agent_folder(site));
  return added;
}

void add_mounts(runtimes::Workload& workload, const MountsByService& added) {
  for (const auto& [service, mounts] : added) {
    if (service.empty()) {
      lay_over(workload.mounts, mounts);
    } else {
      add_to_service(member(member(workload.services.value().model, "services", {}), service, {}),
                     mounts);
    }
  }
}

std::string digest_of_access(const plans::Plan& plan) {
  const Json written = plans::merged_as_written(plan);
  Json::Array parts;
  for (const char* key : {"privileged", "capAdd", "securityOpt", "runArgs", "appPort", "mounts",
                          "workspaceMount", "hostRequirements", "service", "runServices"}) {
    parts.push_back(written.find(key) != nullptr ? written.at(key) : Json());
  }
  if (plan.compose) {
    for (const compose::Project::File& file : plan.compose->files) parts.emplace_back(file.text);
    for (const auto& [file, variables] : plan.compose->file_variables) {
      parts.emplace_back(Json::Object(variables.begin(), variables.end()));
    }
  }
  return to_hex(resolve::sha256(Json(parts).dump()));
}

std::string digest_of_mounts(const MountsByService& own, const MountsByService& added) {
  Json::Array parts;
  for (const MountsByService& all : {own, added}) {
    for (const auto& [service, mounts] : all) {
      for (const Mount& it : mounts)
        parts.emplace_back(Strings{service, it.type, it.source, it.target, join(it.options, ",")});
    }
  }
  return to_hex(resolve::sha256(Json(parts).dump()));
}

}  // namespace odh::environments
