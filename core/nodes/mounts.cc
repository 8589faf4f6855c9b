#include "nodes/mounts.h"

#include <boost/algorithm/string/replace.hpp>

namespace odh::nodes {
namespace {

std::string text_of(const Json& object, std::string_view key) {
  const Json* found = object.find(key);
  return found != nullptr && found->is_string() ? found->as_string() : "";
}

/// Calls `visit` for each value in the object or array that a member holds, if there is one.
template <class Value>
void for_each_in(Value& parent, std::string_view key, const auto& visit) {
  if (!parent.is_object()) return;
  for (auto& [name, member] : parent.as_object()) {
    if (name != key) continue;
    if (member.is_array()) {
      for (auto& item : member.as_array()) visit(item);
    } else if (member.is_object()) {
      for (auto& item : member.as_object()) visit(item.second);
    }
  }
}

template <class Value>
void for_each_mount(Value& model, const auto& visit) {
  for_each_in(model, "services", [&](Value& service) { for_each_in(service, "volumes", visit); });
}

std::string plain(const std::string& in_model) {
  return boost::replace_all_copy(in_model, "$$", "$");
}

}  // namespace

void refuse_local_paths(const runtimes::Workload& workload, const std::string& node) {
  const auto refuse = [&](const std::string& path) {
    throw UsageError(printable(path) + " is on this machine, so a container on " + node +
                     " cannot mount it. Put it in the image or a volume, or run this here.");
  };
  for (const runtimes::Mount& mount : workload.mounts) {
    if (mount.type == "bind") refuse(mount.source);
  }
  if (!workload.services) return;
  const Json& model = workload.services->model;
  for_each_mount(model, [&](const Json& mount) {
    if (text_of(mount, "type") == "bind") refuse(plain(text_of(mount, "source")));
  });
  for (const char* kind : {"secrets", "configs"}) {
    for_each_in(model, kind, [&](const Json& it) {
      if (!text_of(it, "file").empty()) refuse(plain(text_of(it, "file")));
    });
  }
}

void bind_copies(runtimes::Workload& workload,
                 const std::function<std::string(const std::string& folder)>& place) {
  for (runtimes::Mount& mount : workload.mounts) {
    if (mount.type == "copy") mount = {"bind", place(mount.source), mount.target, {"readonly"}};
  }
  if (!workload.services) return;
  for_each_mount(workload.services->model, [&](Json& mount) {
    if (text_of(mount, "type") != "copy") return;
    const std::string path = place(plain(text_of(mount, "source")));
    mount = Json::Object{{"type", "bind"},
                         {"source", boost::replace_all_copy(path, "$", "$$")},
                         {"target", text_of(mount, "target")},
                         {"read_only", true}};
  });
}

}  // namespace odh::nodes
