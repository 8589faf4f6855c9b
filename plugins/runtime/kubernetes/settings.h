#pragma once

#include <optional>

#include "common/members.h"

namespace odh::kubernetes {

using namespace runtime;

/// plugin.kubernetes. docs/kubernetes.md describes each.
struct Settings {
  std::string context, name_space, registry, owner;
  std::string storage_class, runtime_class;
  std::uint64_t storage_bytes = 0;
  Strings image_pull_secrets, tolerations;
  Variables node_selector;
  std::optional<std::int64_t> run_as;
  int start_timeout_ms = 0;
};

Settings read_settings(std::string_view text);

/// A size as devcontainer.json or Kubernetes writes it: 4gb, 4Gi or 4G. All are powers of 1024.
std::uint64_t bytes_in(const std::string& size, const std::string& setting);

/// A user's or group's id, if that is what the word is.
std::optional<std::int64_t> id_in(std::string_view word);

}  // namespace odh::kubernetes
