#include "runs/launch.h"

#include "egress/rules.h"

namespace odh::runs {

Launch::Launch(Facilities& facilities, const protocol::Request& request, const Terms& terms,
               Choice& choice, const Scopes::Member* member, bool enters_network)
    : backend(choice.backend),
      files(choice.files ? std::move(*choice.files) : facilities.resolver.resolve(terms.inputs())),
      host_ports(egress::loopback_ports(*terms.settings)) {
  plan.backend = backend->name();
  plan.notices = terms.notices;
  plan.notices.insert(plan.notices.end(), files.notices.begin(), files.notices.end());
  for (const Need& gap : choice.gaps) {
    if (!contains(plan.unenforced, gap.name)) plan.unenforced.push_back(gap.name);
  }
  if (hosts_guard(*backend)) {
    plan_guard(request, terms, member, enters_network);
  } else {
    wrapper = std::make_unique<Wrapper>(request, terms, *backend, files, plan);
  }
}

}  // namespace odh::runs
