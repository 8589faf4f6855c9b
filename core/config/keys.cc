#include "config/keys.h"

#include <algorithm>

#include "config/personal_keys.h"
#include "config/personal_rules.h"
#include "config/rules.h"
#include "config/setting.h"

namespace odh::config {
namespace {

using enum Key::Type;
using enum Key::Shape;
using enum Key::Defaults;
using Store = decltype(Key::store);

template <Entries Sandbox::* member>
void store_entries(Config& config, const Setting& setting) {
  const Json::Array& items = setting.value.as_array();
  (config.sandbox.*member).clear();
  for (std::size_t at = 0; at < items.size(); ++at) {
    (config.sandbox.*member).push_back({items[at].as_string(), setting.item_origins[at]});
  }
}

template <std::vector<std::uint16_t> Sandbox::* member>
void store_ports(Config& config, const Setting& setting) {
  config.sandbox.*member = ports_in(setting);
}

void store_enabled(Config& config, const Setting& setting) {
  config.sandbox.enabled = setting.value.as_bool();
  if (config.sandbox.enabled) return;
  config.sandbox.off_because = "sandbox.enabled is false in " + setting.origin;
}

Key texts(std::string_view name, decltype(Key::rule) rule, Key::Defaults defaults, Store store) {
  const Json fallback = defaults == spliced ? Json() : Json::Array{};
  return {name, text, list, fallback, defaults, rule, {}, 0, 0, {}, store};
}

Key ports(std::string_view name, Store store) {
  return {name, integer, list, Json::Array{}, refused, nullptr, {}, 1, 65535, {}, store};
}

Key limit(std::string_view name, Key::Type type, Store store) {
  return {.name = name, .type = type, .fallback = 0, .most = 1'000'000'000, .store = store};
}

/// The first choice is the default.
Key choice(std::string_view name, const Strings& choices, Store store) {
  return {.name = name, .fallback = choices.front(), .choices = choices, .store = store};
}

std::vector<Key> make_keys() {
  using C = Config&;
  using S = const Setting&;
  std::vector<Key> keys = {
      {.name = "server.port",
       .type = integer,
       .fallback = Config().port,
       .least = 1,
       .most = 65535,
       .store = [](C c, S s) { c.port = s.value.as_int(); }},
      texts("plugins.dirs", rules::host_path, implied,
            [](C c, S s) { c.plugins.dirs = s.value.as_strings(); }),
      {.name = "plugins.sandbox",
       .shape = one_or_list,
       .fallback = Plugins().sandbox,
       .rule = rules::name,
       .store = [](C c, S s) { c.plugins.sandbox = s.value.as_strings(); }},
      {.name = "plugins.runtime",
       .fallback = Plugins().runtime,
       .rule = rules::name,
       .store = [](C c, S s) { c.plugins.runtime = s.value.as_string(); }},
      {.name = "plugins.approval",
       .shape = list,
       .fallback = Plugins().approval,
       .rule = rules::name,
       .store = [](C c, S s) { c.plugins.approval = s.value.as_strings(); }},
      {.name = "environments.ssh_agent",
       .type = boolean,
       .fallback = false,
       .store = [](C c, S s) { c.forward_ssh_agent = s.value.as_bool(); }},
      {.name = "environments.opencode",
       .fallback = "",
       .rule = rules::optional_path,
       .store = [](C c, S s) { c.opencode = s.value.as_string(); }},
      texts("projects.roots", rules::host_path, refused,
            [](C c, S s) { c.project_roots = s.value.as_strings(); }),
      {.name = "sandbox.enabled", .type = boolean, .fallback = true, .store = store_enabled},
      texts("sandbox.allow_read", rules::sandbox_path, implied,
            store_entries<&Sandbox::allow_read>),
      texts("sandbox.allow_write", rules::sandbox_path, implied,
            store_entries<&Sandbox::allow_write>),
      texts("sandbox.deny_read", rules::sandbox_path, implied, store_entries<&Sandbox::deny_read>),
      texts("sandbox.deny_write", rules::sandbox_path, implied,
            store_entries<&Sandbox::deny_write>),
      texts("sandbox.deny_workspace_patterns", rules::workspace_pattern, implied,
            store_entries<&Sandbox::deny_workspace_patterns>),
      texts("sandbox.deny_binaries", rules::binary, implied,
            store_entries<&Sandbox::deny_binaries>),
      texts("sandbox.env_whitelist", rules::variable, spliced,
            store_entries<&Sandbox::env_whitelist>),
      texts("sandbox.domains", rules::host, spliced, store_entries<&Sandbox::domains>),
      texts("sandbox.deny_domains", rules::host, refused, store_entries<&Sandbox::deny_domains>),
      choice("sandbox.unlisted_domains", {"deny", "ask"},
             [](C c, S s) { c.sandbox.ask_unlisted_domains = s.value.as_string() == "ask"; }),
      ports("sandbox.host_ports", store_ports<&Sandbox::host_ports>),
      ports("sandbox.expose_ports", store_ports<&Sandbox::expose_ports>),
      texts("sandbox.allow_unix_sockets", rules::sandbox_path, implied,
            store_entries<&Sandbox::allow_unix_sockets>),
      texts("sandbox.accept_unenforced", rules::name_or_all, refused,
            store_entries<&Sandbox::accept_unenforced>),
      choice("sandbox.on_failure", {"refuse", "run"},
             [](C c, S s) { c.sandbox.run_on_failure = s.value.as_string() == "run"; }),
      {.name = "sandbox.upstream_proxy",
       .fallback = "",
       .rule = rules::proxy,
       .variables = {"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"},
       .store = [](C c, S s) { c.sandbox.upstream_proxy = s.value.as_string(); }},
      {.name = "sandbox.upstream_bypass",
       .shape = list,
       .fallback = Json::Array{},
       .rule = rules::proxy_bypass,
       .variables = {"NO_PROXY", "no_proxy"},
       .store = [](C c, S s) { c.sandbox.upstream_bypass = s.value.as_strings(); }},
      limit("sandbox.limits.wall_seconds", number,
            [](C c, S s) { c.sandbox.limits.wall_seconds = s.value.as_number(); }),
      limit("sandbox.limits.memory_mb", integer,
            [](C c, S s) { c.sandbox.limits.memory_mb = s.value.as_int(); }),
      limit("sandbox.limits.processes", integer,
            [](C c, S s) { c.sandbox.limits.processes = s.value.as_int(); }),
  };
  keys.insert(std::ranges::find(keys, "projects.roots", &Key::name), personal_keys().begin(),
              personal_keys().end());
  return keys;
}

}  // namespace

const std::vector<Key>& all_keys() {
  static const std::vector<Key> keys = make_keys();
  return keys;
}

const Key* find_key(std::string_view name) {
  const auto found = std::ranges::find(all_keys(), name, &Key::name);
  return found == all_keys().end() ? nullptr : &*found;
}

const Key* find_project_key(std::string_view part) {
  if (part == "path") return &project_path_key();
  const auto found =
      std::ranges::find(personal_keys(), "environments." + std::string(part), &Key::name);
  return found == personal_keys().end() ? nullptr : &*found;
}

bool is_section(std::string_view name) {
  return std::ranges::any_of(all_keys(), [&](const Key& key) {
    return key.name.starts_with(name) && key.name.substr(name.size()).starts_with('.');
  });
}

}  // namespace odh::config
