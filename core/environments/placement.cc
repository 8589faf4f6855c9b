#include "environments/placement.h"

#include "nodes/load.h"

namespace odh::environments {

std::string place_for(const Site& site, const std::string& wanted) {
  const Record& record = site.record;
  if (wanted == nodes::kAuto && record.made) return record.node;
  const Context& context = site.context;
  const std::string name = wanted == nodes::kAuto
                               ? nodes::least_loaded(context.database, context.locations,
                                                     context.plugins, *context.config, site.env, {})
                               : wanted;
  std::string node = name == nodes::kLocal ? "" : context.node(name).name;
  if (!record.made || node == record.node) return node;
  throw UsageError("its container is on " + record.whereabouts() +
                   ". To move it, first run: odh rm " + printable(shell_quote(record.folder)));
}

void settle_place(Site& site) {
  Record& record = site.record;
  if (record.made) return;
  record.place.clear();
  if (!record.node.empty()) {
    const nodes::Node node = site.context.node(record.node);
    if (node.is_cluster()) record.place = node.destination;
  } else if (const runtimes::RuntimePtr runtime = site.own_runtime(); runtime->is_cluster()) {
    record.place = runtime->locate().place;
  }
}

}  // namespace odh::environments
