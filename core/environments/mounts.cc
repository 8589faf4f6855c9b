#include "environments/mounts.h"

#include <algorithm>

#include "base/path.h"
#include "devcontainer/values.h"
#include "environments/link.h"
#include "resolve/digest.h"

namespace odh::environments {
namespace {

using runtimes::Mount;

bool is_read_only(const Mount& mount) {
  return std::ranges::any_of(mount.options, [](const std::string& option) {
    return contains({"readonly", "ro", "readonly=true", "ro=true", "readonly=1", "ro=1"}, option);
  });
}

void lay_over(Mounts& mounts, const Mounts& added) {
  for (const Mount& mount : added) {
    std::erase_if(mounts, [&](const Mount& other) { return other.target == mount.target; });
    mounts.push_back(mount);
  }
}

MountsByService mounts_in(const plans::Plan& plan) {
  MountsByService binds;
  if (plan.compose) {
    const Json& model = plan.compose->services.model;
    const Json services = compose::plain(model.at("services"));
    for (const auto& [name, service] : services.as_object()) {
      for (const Json& volume : devcontainer::items_at(service, "volumes")) {
        binds[name].push_back({"volume", "", volume.at("target").as_string()});
      }
    }
    for (const auto& [name, own] : compose::binds_of(model)) lay_over(binds[name], own);
    binds[""] = binds[plan.compose->services.main];
    binds.erase(plan.compose->services.main);
  }
  lay_over(binds[""], plan.mounts);
  return binds;
}

std::string with_doubled_dollars(const std::string& text) {
  std::string doubled;
  for (const char c : text) doubled.append(c == '$' ? 2 : 1, c);
  return doubled;
}

Json& member(Json& object, const std::string& key, const Json& otherwise) {
  Json::Object& members = object.as_object();
  const auto found = std::ranges::find(members, key, &Json::Object::value_type::first);
  return found != members.end() ? found->second : members.emplace_back(key, otherwise).second;
}

void add_to_service(Json& service, const Mounts& mounts) {
  Json::Array& volumes = member(service, "volumes", Json::Array{}).as_array();
  for (const Mount& mount : mounts) {
    const std::string target = with_doubled_dollars(mount.target);
    std::erase_if(volumes, [&](const Json& it) { return it.at("target").as_string() == target; });
    Json::Object volume = {
        {"type", mount.type}, {"target", target}, {"read_only", is_read_only(mount)}};
    if (!mount.source.empty()) volume.emplace_back("source", with_doubled_dollars(mount.source));
    volumes.emplace_back(std::move(volume));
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

MountsByService added_mounts(const Site& site, const plans::Plan& plan) {
  const MountsByService binds = mounts_in(plan);
  // A lone container that only odh starts cannot be running while its sources are followed.
  const bool restarts = plan.compose || plan.merged.dump().find("--restart") != std::string::npos;
  Strings sources;
  for (const auto& [service, own] : restarts ? binds : MountsByService()) {
    // No container sees into the host's git directories.
    for (const Mount& mount : own)
      sources.push_back(mount.source.substr(0, (mount.source + "/").find("/.git/")));
  }
  MountsByService added;
  for (auto service = binds.rbegin(); service != binds.rend(); ++service) {
    Mounts& ours = added[service->first] = pins_for(service->second, sources);
    Mounts all = service->second;
    lay_over(all, ours);
    std::erase_if(all, [](const Mount& mount) { return mount.type != "bind"; });
    lay_over(ours, site.git().prepare(all));
  }
  added[""].push_back(provide_helper(site.context));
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

std::string digest_of_mounts(const plans::Plan& plan, const MountsByService& added) {
  Json::Array parts;
  for (const MountsByService& all : {mounts_in(plan), added}) {
    for (const auto& [service, mounts] : all) {
      for (const Mount& it : mounts)
        parts.emplace_back(Strings{service, it.type, it.source, it.target, join(it.options, ",")});
    }
  }
  return to_hex(resolve::sha256(Json(parts).dump()));
}

}  // namespace odh::environments
