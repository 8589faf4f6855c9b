// Changes are a set. But of two mounts with one target, or two values of one security option, the
// later wins, so there the order is a change too.
#include <algorithm>

#include "base/path.h"
#include "devcontainer/values.h"
#include "review/parts.h"

namespace odh::review {
namespace {

using Rivals = std::map<std::string, Strings>;  ///< As written and in order, by what they set.

void add_contested(Findings& findings, const std::string& key, const Rivals& rivals) {
  for (const auto& [subject, texts] : rivals) {
    if (std::ranges::count(texts, texts.front()) < std::ssize(texts))
      findings.add(key, Json(texts).dump());
  }
}

}  // namespace

void examine_order(Findings& findings) {
  Rivals mounts, options;
  for (const plans::Layer& layer : findings.plan.layers) {
    if (layer.is_personal) continue;
    for (const Json& mount : devcontainer::items_at(layer.written, "mounts")) {
      const std::string target = devcontainer::checked_mount(mount, findings.plan.variables).target;
      mounts[absolute_path(target, "/")].push_back(mount_text(mount));
    }
    for (const std::string& option : devcontainer::texts_at(layer.written, "securityOpt")) {
      const std::string real = findings.expand(option).real;
      options[real.substr(0, real.find_first_of("=:"))].push_back(option);
    }
  }
  add_contested(findings, "mounts.order", mounts);
  add_contested(findings, "securityOpt.order", options);
}

}  // namespace odh::review
