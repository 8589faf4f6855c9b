#include "kubernetes/storage.h"

#include <boost/algorithm/string/case_conv.hpp>

#include "common/words.h"
#include "kubernetes/names.h"
#include "kubernetes/pod/contract.h"

namespace odh::kubernetes {
namespace {

/// Throws for an option other than these.
Variables options_of(const Mount& mount, const Strings& known) {
  Variables options;
  for (const std::string& option : mount.options) {
    const std::size_t equals = option.find('=');
    const std::string key = option.substr(0, equals);
    require(is_among(key, known), "the option " + in_quotes(key) + " of the mount at " +
                                      mount.target + " has no meaning on a cluster. Remove it.");
    options[key] = equals == std::string::npos ? "true" : option.substr(equals + 1);
  }
  return options;
}

void add_tmpfs(const Mount& mount, json::object& mounted, Storage& storage) {
  json::object memory{{"medium", "Memory"}};
  for (const auto& [key, size] : options_of(mount, {"tmpfs-size"}))
    memory["sizeLimit"] = std::to_string(bytes_in(size, key));
  mounted["name"] = "tmpfs-" + short_hash(mount.target);
  storage.volumes.push_back(json::object{{"name", mounted["name"]}, {"emptyDir", memory}});
}

/// No name of a repository's choosing can reach another claim, or another kind's folder.
std::string volume_folder(const Mount& mount) {
  if (mount.is_own) return "own-" + mount.source;
  return mount.source.empty() ? "at-" + short_hash(mount.target) : "named-" + mount.source;
}

void add_volume(const Mount& mount, json::object& mounted, Storage& storage) {
  bool fills = true;
  for (const auto& [key, value] : options_of(mount, {"volume-nocopy"}))
    fills = is_among(value, {"false", "0"});
  const std::string folder = volume_folder(mount);
  mounted["subPath"] = folder;
  storage.preparation.insert(storage.preparation.end(),
                             {"volume", kClaimFolder + ("/" + folder), fills ? mount.target : ""});
}

}  // namespace

std::string copy_folder(const std::string& target) {
  return "copy-" + short_hash(target);
}

Storage storage_for(const std::vector<Mount>& mounts, const std::vector<Copy>& copies) {
  Storage storage;
  for (const Mount& mount : mounts) {
    require(mount.type != "bind",
            "the bind mount of " + in_quotes(mount.source) + " at " + mount.target +
                " has no meaning on a cluster, which does not have this machine's files. Use a "
                "volume, or copy them into the image.");
    json::object mounted{{"name", kClaimVolume},
                         {"mountPath", mount.target},
                         {"readOnly", mount.read_only || mount.type == "copy"}};
    if (mount.type == "tmpfs") {
      add_tmpfs(mount, mounted, storage);
    } else if (mount.type == "copy") {
      options_of(mount, {});
      mounted["subPath"] = copy_folder(mount.target);
    } else {
      add_volume(mount, mounted, storage);
    }
    storage.mounts.push_back(std::move(mounted));
  }
  for (const Copy& copy : copies) {
    storage.preparation.insert(storage.preparation.end(),
                               {"copy", kClaimFolder + ("/" + copy.folder), copy.id});
  }
  return storage;
}

}  // namespace odh::kubernetes
