#include "common/workload.h"

#include <sys/stat.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>

#include "common/words.h"

namespace odh::runtime {
namespace {

bool has_control(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
}

void require_path(const std::string& path) {
  require(path.starts_with('/') && !has_control(path),
          "a mount needs an absolute path without control characters, and has " + in_quotes(path));
}

void add_option(const std::string& option, Mount& mount) {
  const std::size_t equals = std::min(option.find('='), option.size());
  const std::string key = boost::to_lower_copy(option.substr(0, equals));
  const std::string value = boost::to_lower_copy(option.substr(equals));
  require(is_name(key, "-_") && !has_control(value) &&
              !is_among(key, {"type", "source", "src", "target", "dst", "dest", "destination"}),
          in_quotes(option) + " is not an option of a mount. Remove it.");
  if (key == "readonly" || key == "ro") {
    mount.read_only = is_among(value, {"", "=true", "=1"});
    require(mount.read_only || is_among(value, {"=false", "=0"}),
            in_quotes(option) + " must be true or false");
  } else if (key != "consistency") {  // No engine heeds it any more.
    mount.options.push_back(key + option.substr(equals));
  }
}

Mount read_mount(const json::value& given, bool takes_copies) {
  require_only(given, {"type", "source", "target", "options"});
  Mount mount{text_of(given, "type"), text_of(given, "source"), text_of(given, "target")};
  require_path(mount.target);
  if (mount.type == "bind" || (takes_copies && mount.type == "copy")) {
    require_path(mount.source);
  } else if (mount.type == "own") {
    require(is_name(mount.source, "-"), in_quotes(mount.source) + " cannot name a volume");
    mount.type = "volume";
    mount.is_own = true;
  } else if (mount.type == "volume") {
    require(mount.source.empty() || is_name(mount.source, "_.-"),
            in_quotes(mount.source) + " cannot name a volume. For a folder, use the type bind.");
  } else {
    require(mount.type == "tmpfs",
            in_quotes(mount.type) + " is no type of mount. Use bind, volume or tmpfs.");
    mount.source.clear();
  }
  for (const std::string& option : strings_of(given, "options")) add_option(option, mount);
  return mount;
}

Workload::Gpu read_gpu(const json::value& gpu) {
  if (gpu.is_null() || gpu == false) return Workload::Gpu::no;
  return gpu == "optional" ? Workload::Gpu::optional : Workload::Gpu::wanted;
}

}  // namespace

Workload read_workload(const json::value& request, Strings also_known, bool takes_copies) {
  also_known.insert(also_known.end(),
                    {"name", "image", "user", "remote_user", "labels", "env", "entrypoint",
                     "command", "mounts", "ports", "capabilities", "security_options",
                     "engine_arguments", "folder", "privileged", "init", "requirements"});
  require_only(request, also_known);
  Workload workload{.name = text_of(request, "name"),
                    .image = text_of(request, "image"),
                    .user = text_of(request, "user"),
                    .remote_user = text_of(request, "remote_user"),
                    .labels = variables_of(request, "labels"),
                    .env = variables_of(request, "env"),
                    .entrypoint = strings_of(request, "entrypoint"),
                    .command = strings_of(request, "command"),
                    .ports = strings_of(request, "ports"),
                    .capabilities = strings_of(request, "capabilities"),
                    .security_options = strings_of(request, "security_options"),
                    .engine_arguments = strings_of(request, "engine_arguments"),
                    .folder = text_of(request, "folder"),
                    .privileged = is_set(request, "privileged"),
                    .init = is_set(request, "init"),
                    .gpu = read_gpu(member(member(request, "requirements"), "gpu"))};
  for (const json::value& it : items_of(member(request, "mounts")))
    workload.mounts.push_back(read_mount(it, takes_copies));
  if (!workload.image.empty()) checked_reference(workload.image);
  for (const auto& [name, value] : workload.labels) checked_key(name);
  for (const auto& [name, value] : workload.env) {
    checked_key(name);
    require(value.find('\0') == std::string::npos, "the value of " + name + " has a NUL byte");
  }
  for (const std::string& port : workload.ports) {
    require(is_made_of(port, ".:[]/-"),
            in_quotes(port) + " is not a port. Write [[IP:]PORT:]PORT.");
  }
  for (const std::string& name : workload.capabilities) {
    require(is_name(name, "_"),
            in_quotes(name) + " is not a capability. Write one, as SYS_PTRACE.");
  }
  return workload;
}

void require_bind_source(const std::string& path) {
  struct stat about{};
  // The engine may reach what this user cannot.
  require(
      ::stat(path.c_str(), &about) == 0 || errno == EACCES,
      in_quotes(path) + " is to be mounted, and does not exist. Create it, or remove the mount.");
}

bool is_plain_field(std::string_view field) {
  return field.find_first_of(",\"") == std::string_view::npos && !has_control(field);
}

void require_plain_field(const std::string& field) {
  require(is_plain_field(field),
          "Podman's Docker API would misread the comma or quote in the mount " + in_quotes(field) +
              ". Rename it.");
}

}  // namespace odh::runtime
