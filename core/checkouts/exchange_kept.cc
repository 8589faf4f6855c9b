#include "checkouts/exchange.h"
#include "checkouts/keeping.h"

namespace odh::checkouts {

void Exchange::keep_what_is_held() {
  std::set<std::string> away;
  for (const auto& [name, id] : work_) {
    if (id == (name == "HEAD" ? host_.head : value_of(ledger_.base, name))) continue;
    if (name == "HEAD" && id != inside_.head) continue;
    away.insert(name);
    const std::string subject = "The environment's " + printable(short_name(name));
    if (waiting_.contains(name)) {
      notices_.push_back(subject + " could not be fetched: " + waiting_[name] + ".");
    } else if (name.starts_with("refs/staged/")) {
      set_aside(name, id, "What the environment had staged gave way to your commit.");
      inside_.set(name, "");
    } else if (const std::string ref = keep(host_, loan_, ledger_, name, id);
               held_.contains(name)) {
      notices_.push_back(subject + " was not brought home: " + held_[name] + ". It is kept at " +
                         printable(ref) + ".");
    }
  }
  // The rest has come home, or the environment has dropped it.
  for (const auto& [name, ref] : Refs(ledger_.kept)) {
    if (away.contains(name) || (name == "HEAD" && !inside_.operation.empty())) continue;
    host_.set(ref, "");
    ledger_.kept.erase(name);
  }
  std::erase_if(ledger_.set_aside, [&](const auto& it) { return !host_.refs.contains(it.first); });
  for (const auto& [ref, what] : ledger_.set_aside) {
    notices_.push_back(what + " It is kept at " + printable(ref) + " until you delete that ref.");
  }
}

void Exchange::set_aside(const std::string& name, const std::string& id, const std::string& what) {
  for (const auto& [ref, ignored] : ledger_.set_aside) {
    if (value_of(host_.refs, ref) == id) return;
  }
  ledger_.set_aside[keep(host_, loan_, ledger_, name, id)] = what;
  ledger_.kept.erase(name);
}

void Exchange::update_pins() {
  std::set<std::string> lent;
  for (const auto& [name, id] : ledger_.base) {
    if (name.starts_with(kBranches) && id == value_of(host_.refs, name)) lent.insert(id);
  }
  if (host_.commit() == inside_.commit()) lent.insert(host_.commit());
  for (const std::string& id : lent) pin(host_, loan_, id);
  // What the user rewrites stays pinned: the environment's reflog, or a stash, may refer to it.
  for (const auto& [from, to, by_environment] : passed_) {
    if (!lent.contains(from) && (by_environment || git_.is_ancestor(from, to)))
      unpin(host_, loan_, from);
  }
}

}  // namespace odh::checkouts
