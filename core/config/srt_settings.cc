#include "config/srt_settings.h"

#include <algorithm>

#include "config/layers.h"
#include "config/rules.h"
#include "config/setting.h"
#include "config/srt_import.h"
#include "config/variable_names.h"

namespace odh::config {
namespace {

const std::string& text_of(const Json& item) {
  if (!item.is_string()) throw Error("it is not a string.");
  return item.as_string();
}

void set(const SrtKey& key, const char* name, Json value) {
  value.set_line(key.value.line());
  key.added[name] = written_setting(*find_key(name), value, key.source);
}

void import_switch(const SrtKey& key) {
  if (!key.value.is_bool()) key.source.fail(key.value.line(), "disabled must be true or false.");
  if (key.value.as_bool()) set(key, "sandbox.enabled", false);
}

void import_domains(const SrtKey& key) {
  set(key, "sandbox.domains", Json::Array{});
  key.each_grant([&](const Json& item) {
    key.add("sandbox.domains", rules::host(text_of(item), key.source).front(), item);
  });
}

void import_denied_hosts(const SrtKey& key) {
  key.each_denial([&](const Json& item) {
    std::string host = text_of(item);
    if (host.ends_with(host.find(':') == std::string::npos ? "/32" : "/128")) {
      host.resize(host.rfind('/'));
    }
    key.add("sandbox.deny_domains", rules::host(host, key.source).front(), item);
  });
}

void import_denied_urls(const SrtKey& key) {
  key.each_denial([&](const Json& item) {
    const std::string& rule = text_of(item);
    const std::string host = rules::host(rule.substr(0, rule.find('/')), key.source).front();
    key.add("sandbox.deny_domains", host, item);
    key.notice(item, "denies all of " + host + ": odh does not look inside connections.");
  });
}

void import_parent_proxy(const SrtKey& key) {
  const Json* http = key.value.find("http");
  const Json* https = key.value.find("https");
  if (http || https) set(key, "sandbox.upstream_proxy", https ? *https : *http);
  if (http && https && http->dump() != https->dump()) {
    key.notice(key.value, "names two proxies. odh uses the one for https for all traffic.");
  }
  const Json* bypass = key.value.find("noProxy");
  if (bypass == nullptr || !bypass->is_string()) return;
  Json::Array hosts;
  for (const auto host : split(bypass->as_string(), ',')) {
    if (!trim(host).empty()) hosts.emplace_back(std::string(trim(host)));
  }
  set(key, "sandbox.upstream_bypass", hosts);
}

/// That proxy does the filtering in srt, so traffic must not go round it.
void import_proxy_port(const SrtKey& key) {
  set(key, "sandbox.upstream_proxy", "http://127.0.0.1:" + key.value.dump());
  set(key, "sandbox.upstream_bypass", Json::Array{});
  key.notice(key.value, "is used as the upstream proxy, for the hosts that odh allows.");
}

void import_denied_variables(const SrtKey& key) {
  key.each_denial([&](const Json& item) {
    const std::string& name = text_of(item.at("name"));
    Setting kept{"sandbox.env_whitelist", Json::Array{}, key.source.origin(item.line())};
    for (const Entry& entry : key.config.sandbox.env_whitelist) {
      if (covers_variable(entry.value, name)) continue;
      kept.value.as_array().emplace_back(entry.value);
      kept.item_origins.push_back(entry.origin);
    }
    if (kept.item_origins.size() < key.config.sandbox.env_whitelist.size()) put(key.config, kept);
  });
}

template <void (*deny)(const SrtKey&)>
void import_credentials(const SrtKey& key) {
  deny(key);
  for (const Json& item : key.items()) {
    const Json* mode = item.find("mode");
    if (mode == nullptr || mode->dump() == "\"deny\"") continue;
    key.notice(key.value, "has an entry to mask. odh hides it instead, and injects nothing.");
    return;
  }
}

/// In the order that they apply: a denial looks at the grants.
constexpr struct Known {
  std::string_view name;
  void (*import)(const SrtKey&);
} kKnown[] = {
    {"$schema", nullptr},
    {"disabled", import_switch},
    {"filesystem.allowRead", import_read_grants},
    {"filesystem.allowWrite", import_write_grants},
    {"filesystem.denyRead", import_read_denials},
    {"filesystem.denyWrite", import_write_denials},
    {"network.allowedDomains", import_domains},
    {"network.deniedDomains", import_denied_hosts},
    {"network.deniedResolvedAddresses", import_denied_hosts},
    {"network.denyRead", import_denied_urls},
    {"network.denyWrite", import_denied_urls},
    {"network.askRead", import_denied_urls},
    {"network.askWrite", import_denied_urls},
    {"network.allowUnixSockets", import_socket_grants},
    {"network.allowLocalPorts", [](const SrtKey& it) { set(it, "sandbox.host_ports", it.value); }},
    {"network.parentProxy", import_parent_proxy},
    {"network.httpProxyPort", import_proxy_port},
    {"credentials.envVars", import_credentials<import_denied_variables>},
    {"credentials.files", import_credentials<import_read_denials>},
};

std::string letters_of(std::string_view name) {
  std::string letters = to_lower(name);
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  return letters;
}

/// A key that odh does not know is passed over, which must not befall a misspelt denial.
void check_spelling(const std::string& name, const Json& value, const Source& source) {
  const std::string letters = letters_of(name);
  for (const Known& known : kKnown) {
    for (const std::string_view meant : {known.name, known.name.substr(0, known.name.find('.'))}) {
      if (letters == letters_of(meant))
        source.fail(value.line(), "unknown key " + quote(name) + ". Write " + quote(meant) + ".");
    }
  }
}

/// The keys by their whole names.
Json::Object flatten(const Json& document, const Source& source) {
  if (!document.is_object()) source.fail(document.line(), "the settings must be an object: { }.");
  Json::Object keys;
  for (const auto& [name, value] : document.as_object()) {
    if (!contains({"filesystem", "network", "credentials"}, name)) {
      keys.emplace_back(name, value);
    } else if (!value.is_object()) {
      source.fail(value.line(), name + " must be an object: { }.");
    } else {
      for (const auto& [part, inner] : value.as_object())
        keys.emplace_back(name + "." + part, inner);
    }
  }
  return keys;
}

}  // namespace

Expansions apply_srt_settings(Config& config, const Json& document, const Source& source) {
  Expansions expansions;
  std::map<std::string, Setting> added;
  const Json keys = flatten(document, source);
  for (const Known& known : kKnown) {
    const Json* value = keys.find(known.name);
    if (value == nullptr || known.import == nullptr) continue;
    known.import({config, source, expansions, added, std::string(known.name), *value});
  }
  for (const auto& [name, value] : keys.as_object()) {
    if (std::ranges::count(kKnown, name, &Known::name) > 0) continue;
    check_spelling(name, value, source);
    SrtKey{config, source, expansions, added, name, value}.notice(value, "is not honoured.");
  }
  for (const auto& [name, setting] : added) lay_over(config, setting);
  if (const auto off = added.find("sandbox.enabled"); off != added.end()) {
    config.sandbox.off_because = "\"disabled\" is true in " + off->second.origin;
  }
  return expansions;
}

}  // namespace odh::config
