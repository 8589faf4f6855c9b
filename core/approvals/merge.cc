#include "approvals/merge.h"

#include <algorithm>

#include "approvals/overlap.h"
#include "config/masking.h"

namespace odh::approvals {
namespace {

using config::Entries;
using config::Entry;
using config::Limits;
using config::Sandbox;

std::string text_of(const Entry& entry) {
  return entry.value;
}
std::string text_of(const config::HostPattern& pattern) {
  return pattern.text();
}
std::string text_of(const std::string& text) {
  return text;
}
std::string text_of(std::uint16_t port) {
  return std::to_string(port);
}

/// Has one function for each way in which a setting combines.
class Merger {
 public:
  Merger(const Sandbox& user, const config::ProjectFile& project)
      : user_(user), project_(project), result_{user, user} {}

  Merged take() { return std::move(result_); }

  void denials(const std::string& key, Entries Sandbox::* list) {
    for (const Entry& entry : project_.sandbox.*list) {
      (result_.approved.*list).push_back(entry);
      if (entry.value.starts_with('!')) {
        loosen(key, entry.value);
      } else {
        (result_.unapproved.*list).push_back(entry);
      }
    }
  }

  template <class Item>
  void grants(const std::string& key, std::vector<Item> Sandbox::* list) {
    for (const Item& item : project_.sandbox.*list) {
      if (!user_has(list, item)) grant(key, list, item);
    }
  }

  void path_grants(const std::string& key, Entries Sandbox::* list, const RealPath& real_path) {
    for (const Entry& entry : project_.sandbox.*list) {
      if (user_has(list, entry)) continue;
      const bool lifts = entry.value.starts_with('!');
      grant(key, list, Entry{lifts ? entry.value : real_path(entry.value), entry.origin});
    }
  }

  /// The project's list replaces the user's. Until it is approved, what both allow applies.
  void replacement(const std::string& key, Entries Sandbox::* list, auto parse) {
    if (!sets(key)) return;
    std::vector<decltype(parse(""))> users;
    for (const Entry& entry : user_.*list) users.push_back(parse(entry.value));
    result_.approved.*list = project_.sandbox.*list;
    Entries& shared = result_.unapproved.*list = {};
    for (const Entry& entry : project_.sandbox.*list) {
      const auto asked = parse(entry.value);
      if (std::ranges::any_of(users, [&](auto& own) { return overlap(own, asked) == asked; })) {
        shared.push_back(entry);
        continue;
      }
      loosen(key, entry.value);
      for (const auto& own : users) {
        if (const auto both = overlap(own, asked)) shared.push_back({text_of(*both), entry.origin});
      }
    }
  }

  void toggle(const std::string& key, bool Sandbox::* flag, bool loose, const std::string& word) {
    if (!sets(key)) return;
    const bool asked = result_.approved.*flag = project_.sandbox.*flag;
    if (asked != loose) result_.unapproved.*flag = asked;
    if (asked != result_.unapproved.*flag) loosen(key, word);
  }

  template <class Number>
  void limit(const std::string& key, Number Limits::* amount) {
    if (!sets(key)) return;
    const Number own = user_.limits.*amount;
    const Number asked = result_.approved.limits.*amount = project_.sandbox.limits.*amount;
    if (own == 0 || (asked != 0 && asked <= own)) {
      result_.unapproved.limits.*amount = asked;
    } else {
      loosen(key, std::ranges::find(project_.settings, "sandbox." + key, &config::Setting::key)
                      ->value.dump());
    }
  }

  void upstream_proxy() {
    const std::string& asked = project_.sandbox.upstream_proxy;
    if (!sets("upstream_proxy") || asked == user_.upstream_proxy) return;
    result_.approved.upstream_proxy = asked;
    loosen("upstream_proxy", config::mask_login(asked));
  }

 private:
  bool sets(const std::string& key) const { return project_.sets("sandbox." + key); }
  void loosen(const std::string& key, const std::string& value) {
    result_.loosening.push_back({"sandbox." + key, value});
  }

  template <class Item>
  bool user_has(std::vector<Item> Sandbox::* list, const Item& item) const {
    return std::ranges::any_of(user_.*list,
                               [&](auto& own) { return text_of(own) == text_of(item); });
  }

  template <class Item>
  void grant(const std::string& key, std::vector<Item> Sandbox::* list, const Item& item) {
    (result_.approved.*list).push_back(item);
    loosen(key, text_of(item));
  }

  const Sandbox& user_;
  const config::ProjectFile& project_;
  Merged result_;
};

}  // namespace

Merged merge(const Sandbox& user, const config::ProjectFile& project, const RealPath& real_path) {
  Merger merger(user, project);
  merger.denials("deny_read", &Sandbox::deny_read);
  merger.denials("deny_write", &Sandbox::deny_write);
  merger.denials("deny_workspace_patterns", &Sandbox::deny_workspace_patterns);
  merger.denials("deny_binaries", &Sandbox::deny_binaries);
  merger.denials("deny_domains", &Sandbox::deny_domains);
  merger.path_grants("allow_read", &Sandbox::allow_read, real_path);
  merger.path_grants("allow_write", &Sandbox::allow_write, real_path);
  merger.path_grants("allow_unix_sockets", &Sandbox::allow_unix_sockets, real_path);
  merger.grants("host_ports", &Sandbox::host_ports);
  merger.grants("expose_ports", &Sandbox::expose_ports);
  merger.grants("accept_unenforced", &Sandbox::accept_unenforced);
  merger.grants("upstream_bypass", &Sandbox::upstream_bypass);
  merger.upstream_proxy();
  merger.replacement("domains", &Sandbox::domains, config::parse_host_pattern);
  merger.replacement("env_whitelist", &Sandbox::env_whitelist,
                     [](std::string name) { return name; });
  merger.toggle("enabled", &Sandbox::enabled, false, "false");
  merger.toggle("unlisted_domains", &Sandbox::ask_unlisted_domains, true, "ask");
  merger.toggle("on_failure", &Sandbox::run_on_failure, true, "run");
  merger.limit("limits.wall_seconds", &Limits::wall_seconds);
  merger.limit("limits.memory_mb", &Limits::memory_mb);
  merger.limit("limits.processes", &Limits::processes);
  return merger.take();
}

}  // namespace odh::approvals
