#include "checkouts/keeping.h"

#include <algorithm>

namespace odh::checkouts {
namespace {

std::string pins(const Loan& loan) {
  return loan.own_refs + "lent/";
}

}  // namespace

void pin(Side& host, const Loan& loan, const std::string& commit) {
  if (!commit.empty()) host.set(pins(loan) + commit, commit);
}

void unpin(Side& host, const Loan& loan, const std::string& commit) {
  if (!commit.empty()) host.set(pins(loan) + commit, "");
}

void pin_snapshot(Side& host, const Loan& loan, const std::string& commit) {
  host.set(pins(loan) + "snapshot", commit);
}

void unpin_all(const Loan& loan) {
  const GitDir host = loan.host();
  for (const auto& [name, id] : host.refs()) {
    if (name.starts_with(pins(loan))) host.update(name, id, "");
  }
}

std::string keep(Side& host, const Loan& loan, Ledger& ledger, const std::string& name,
                 const std::string& id) {
  std::string ref = value_of(ledger.kept, name);
  if (ref.empty()) {
    std::string word = short_name(name).substr(0, 200);
    std::ranges::replace(word, '/', '-');
    if (!is_ref_name(loan.own_refs + word) || word == "lent") word += "-0";
    // An earlier environment of this folder may have left some.
    ref = loan.own_refs + word;
    for (int n = 2; host.refs.contains(ref); ++n)
      ref = loan.own_refs + word + "-" + std::to_string(n);
  }
  host.set(ref, id);
  return ledger.kept[name] = ref;
}

}  // namespace odh::checkouts
