#include <odh/approval.h>
#include <odh/runtime.h>
#include <odh/sandbox.h>

#include <odh/types.hpp>

#include "plugin_host/inspection.h"
#include "plugin_host/library.h"
#include "plugin_host/problem.h"

namespace odh::plugin_host {
namespace {

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw Problem(otherwise, "Rebuild it with this odh's SDK, or ask its author to.");
}

std::string text_of(odh_str text, const std::string& member) {
  require(text.data != nullptr || text.size == 0, "its descriptor's " + member + " is null");
  require(text.size <= 1024, "its descriptor's " + member + " is longer than 1024 bytes");
  return std::string(sdk::view(text));
}

void check_descriptor(const odh_plugin* plugin, Inspection& found) {
  require(plugin != nullptr, ODH_PLUGIN_ENTRY_NAME " returned null");
  const std::string too_short =
      "its descriptor is too short (struct_size " + std::to_string(plugin->struct_size) + ")";
  require(ODH_HAS(odh_plugin, plugin, abi_major), too_short);
  require(plugin->abi_major == ODH_ABI_MAJOR,
          "it is built for ABI version " + std::to_string(plugin->abi_major) +
              ", and this odh has version " + std::to_string(ODH_ABI_MAJOR));
  require(ODH_HAS(odh_plugin, plugin, query), too_short);

  const std::string name = text_of(plugin->name, "name");
  require(!name.empty() && name != "auto" &&
              name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos,
          "its name is not valid: lower-case letters, digits, - and _, and not \"auto\"");
  found.name = name;
  found.version = text_of(plugin->version, "version");
  found.description = text_of(plugin->description, "description");
  require(plugin->create != nullptr, "its descriptor's create is null");
  require(plugin->destroy != nullptr, "its descriptor's destroy is null");
  require(plugin->query != nullptr, "its descriptor's query is null");
}

void check_sandbox(const void* table, Inspection& found) {
  const auto* sandbox = static_cast<const odh_sandbox*>(table);
  require(ODH_HAS(odh_sandbox, sandbox, plan), "its " ODH_SANDBOX_ID " table is too short");
  require(sandbox->probe != nullptr, "its " ODH_SANDBOX_ID " table's probe is null");
  require(sandbox->plan != nullptr, "its " ODH_SANDBOX_ID " table's plan is null");
  found.priority = sandbox->priority;
}

void check_approval(const void* table, Inspection& /*found*/) {
  const auto* approval = static_cast<const odh_approval*>(table);
  require(ODH_HAS(odh_approval, approval, decide), "its " ODH_APPROVAL_ID " table is too short");
  require(approval->decide != nullptr, "its " ODH_APPROVAL_ID " table's decide is null");
}

void check_runtime(const void* table, Inspection& found) {
  const auto* runtime = static_cast<const odh_runtime*>(table);
  const std::string its = "its " ODH_RUNTIME_ID " table";
  require(ODH_HAS(odh_runtime, runtime, describe_engine), its + " is too short");
  const bool companion = runtime->role == ODH_RUNTIME_COMPANION;
  require(companion || runtime->role == ODH_RUNTIME_ENGINE, its + " has an unknown role");
  const auto needs = [&](const char* name, auto function) {
    require(function != nullptr, its + "'s " + name + " is null");
  };
  needs("probe", runtime->probe);
  needs("create", runtime->create);
  needs("start", runtime->start);
  if (companion) {
    needs("resolve_services", runtime->resolve_services);
  } else {
    if (!ODH_HAS(odh_runtime, runtime, locate) || runtime->locate == nullptr) {
      needs("find_image", runtime->find_image);
      needs("pull", runtime->pull);
    }
    needs("stop", runtime->stop);
    needs("remove", runtime->remove);
    needs("inspect", runtime->inspect);
    needs("list", runtime->list);
    needs("watch", runtime->watch);
    needs("logs", runtime->logs);
    needs("exec", runtime->exec);
  }
  require(runtime->variables.items != nullptr || runtime->variables.count == 0,
          its + "'s variables are null");
  found.runtime = {runtime->priority, companion, sdk::copy(runtime->variables)};
}

/// Every interface that the host calls. A table is used only after it has passed its check.
constexpr struct {
  std::string_view id;
  void (*check)(const void* table, Inspection& found);
} kInterfaces[] = {
    {ODH_SANDBOX_ID, check_sandbox},
    {ODH_APPROVAL_ID, check_approval},
    {ODH_RUNTIME_ID, check_runtime},
};

}  // namespace

Inspection inspect_here(std::string_view bytes) {
  Inspection found;
  try {
    const odh_plugin* plugin = load_library(bytes);
    check_descriptor(plugin, found);
    for (const auto& interface : kInterfaces) {
      const void* table = plugin->query(sdk::borrow(interface.id));
      if (table == nullptr) continue;
      interface.check(table, found);
      found.interfaces.emplace_back(interface.id);
    }
  } catch (const Problem& problem) {
    found.problem = problem.reason;
    found.fix = problem.fix;
  }
  return found;
}

}  // namespace odh::plugin_host
