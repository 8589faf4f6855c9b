#include "resolve/user_rules.h"

#include <algorithm>

#include "base/path.h"
#include "resolve/defaults.h"

namespace odh::resolve {
namespace {

using policy::Effect;

void grant(RuleList& list, const config::Entry& entry, Effect effect, RuleList::ReasonId why) {
  const ResolvedPath path = list.resolve(entry.value);
  const bool is_cache = std::ranges::any_of(defaults().caches, [&](const std::string& cache) {
    return is_within(path.real, list.absolute(cache));
  });
  if (effect != Effect::allow_write || path.type != FileType::missing || is_cache ||
      list.could_be_made(path.real)) {
    list.allow(path, effect, why);
    return;
  }
  list.pin(path.real,
           list.reason(list.rules.reasons[why].rule + " names a path that does not exist",
                       "Create {} outside the sandbox, and run the command again."));
}

}  // namespace

void add_user_rules(RuleList& list, const Inputs& inputs) {
  const auto describe = [](const char* key, const config::Entry& entry) {
    return std::string("sandbox.") + key + " \"" + entry.value + "\" (" + entry.origin + ")";
  };
  const auto add = [&](const char* key, const config::Entries& entries, Effect effect) {
    const bool grants = effect == Effect::allow_read || effect == Effect::allow_write;
    for (const config::Entry& entry : entries) {
      if (entry.value.starts_with('!')) {
        list.lift(entry.value.substr(1), effect);
        continue;
      }
      const auto why = list.reason(describe(key, entry), "Remove that entry from the config.");
      if (grants) {
        grant(list, entry, effect, why);
      } else {
        list.unlift(entry.value, effect);
        const bool is_final = effect == Effect::deny_write &&
                              std::ranges::count(inputs.settings.final_write_denials, entry) > 0;
        list.deny(entry.value, effect, why, is_final);
      }
    }
  };
  const config::Sandbox& settings = inputs.settings;
  add("allow_read", settings.allow_read, Effect::allow_read);
  add("allow_write", settings.allow_write, Effect::allow_write);
  add("allow_unix_sockets", settings.allow_unix_sockets, Effect::allow_read);
  add("deny_write", settings.deny_write, Effect::deny_write);
  add("deny_read", settings.deny_read, Effect::deny_read);
}

}  // namespace odh::resolve
