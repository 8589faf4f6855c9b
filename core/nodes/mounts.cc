#include "nodes/mounts.h"

namespace odh::nodes {
namespace {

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
  return replace_all(in_model, "$$", "$");
}

std::string option_of(const runtimes::Mount& mount, std::string_view prefix) {
  std::string value;
  for (const std::string& option : mount.options) {
    if (to_lower(option).starts_with(prefix)) value = option.substr(prefix.size());
  }
  return value;
}

/// Of a volume's driver. Another device is a word such as "tmpfs", or a share: "//HOST/NAME".
bool shows_a_path(const std::string& device, const std::string& options) {
  return options.find("bind") != std::string::npos ||
         options.find("lowerdir") != std::string::npos ||
         (device.find_first_of("/.") == 0 && !device.starts_with("//"));
}

}  // namespace

void refuse_local_paths(const runtimes::Workload& workload, const std::string& node) {
  const auto refuse = [&](const std::string& path) {
    throw UsageError(printable(path) + " is on this machine, so a container on " + node +
                     " cannot mount it. Put it in the image or a volume, or run this here.");
  };
  const auto refuse_driver = [&](const std::string& device, const std::string& options) {
    if (shows_a_path(device, options)) refuse(device);
  };
  for (const runtimes::Mount& mount : workload.mounts) {
    if (mount.type == "bind") refuse(mount.source);
    refuse_driver(option_of(mount, "volume-opt=device="), option_of(mount, "volume-opt=o="));
  }
  if (!workload.services) return;
  const Json& model = workload.services->model;
  for_each_mount(model, [&](const Json& mount) {
    if (text_in(mount, "type") == "bind") refuse(plain(text_in(mount, "source")));
  });
  for_each_in(model, "volumes", [&](const Json& volume) {
    if (const Json* options = volume.find("driver_opts"))
      refuse_driver(plain(text_in(*options, "device")), text_in(*options, "o"));
  });
  for (const char* kind : {"secrets", "configs"}) {
    for_each_in(model, kind, [&](const Json& it) {
      if (!text_in(it, "file").empty()) refuse(plain(text_in(it, "file")));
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
    if (text_in(mount, "type") != "copy") return;
    const std::string path = place(plain(text_in(mount, "source")));
    mount = Json::Object{{"type", "bind"},
                         {"source", replace_all(path, "$", "$$")},
                         {"target", text_in(mount, "target")},
                         {"read_only", true}};
  });
}

}  // namespace odh::nodes
