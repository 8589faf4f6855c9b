#include "checkouts/side.h"

#include "base/error.h"

namespace odh::checkouts {

void Side::set(const std::string& name, const std::string& id) {
  const std::string before = value_of(refs, name);
  if (id == before) return;
  if (before.empty() && collides(name, refs)) {
    throw Error("git cannot have its name beside another that starts the same. Rename it");
  }
  if (forward) forward(name, before, id);
  dir.update(name, before, id);
  assign(refs, name, id);
  changed = true;
}

}  // namespace odh::checkouts
