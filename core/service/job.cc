#include "service/job.h"

#include <algorithm>

#include "base/error.h"
#include "base/path.h"

namespace odh::service {
namespace {

constexpr const char* kDoctype = R"(<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" )"
                                 R"("http://www.apple.com/DTDs/PropertyList-1.0.dtd">)";

void require_plain(const std::string& text) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
  if (valid_utf8(text) == text && std::ranges::none_of(text, is_control)) return;
  throw Error("a service cannot be given \"" + printable(text) +
              "\", which has a control character or is not UTF-8. Rename or unset it.");
}

std::string unit_word(const std::string& text) {
  require_plain(text);
  std::string word = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') word += '\\';
    word.append(c == '%' ? 2 : 1, c);
  }
  return word + '"';
}

std::string element(const std::string& name, const std::string& text) {
  require_plain(text);
  std::string out = "<" + name + ">";
  for (const char c : text) {
    out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return out + "</" + name + ">";
}

}  // namespace

Job job_for(const std::string& program, const Environment& env, const std::string& config_file) {
  Job job{{program, "serve", "--service"}};
  // Stated even where they are the usual ones, since the manager may have others.
  const Locations locations = Locations::from(env);
  job.env = {{"HOME", locations.home},
             {"XDG_CONFIG_HOME", std::string(parent_of(locations.config_dir))},
             {"XDG_STATE_HOME", std::string(parent_of(locations.state_dir))},
             {"XDG_DATA_HOME", std::string(parent_of(locations.data_dir))},
             {"XDG_CACHE_HOME", std::string(parent_of(locations.cache_dir))}};
  if (!config_file.empty()) job.env["ODH_CONFIG"] = config_file;
  for (const char* name : {"PATH",
                           "LANG",
                           "DOCKER_HOST",
                           "DOCKER_CONTEXT",
                           "DOCKER_CONFIG",
                           "DOCKER_CERT_PATH",
                           "DOCKER_TLS_VERIFY",
                           "CONTAINER_HOST",
                           "CONTAINER_CONNECTION",
                           "CONTAINERS_CONF",
                           "CONTAINERS_STORAGE_CONF",
                           "CONTAINERS_REGISTRIES_CONF",
                           "REGISTRY_AUTH_FILE",
                           "KUBECONFIG",
                           "SSL_CERT_FILE",
                           "SSL_CERT_DIR",
                           "NODE_EXTRA_CA_CERTS",
                           "HTTPS_PROXY",
                           "https_proxy",
                           "HTTP_PROXY",
                           "http_proxy",
                           "NO_PROXY",
                           "no_proxy"}) {
    const std::string value = env.get(name);
    if (to_lower(name).ends_with("_proxy") && value.find('@') != std::string::npos) {
      job.withheld.emplace_back(name);
    } else if (!value.empty()) {
      job.env[name] = value;
    }
  }
  return job;
}

std::string systemd_unit(const Job& job) {
  Strings argv = job.argv;
  // systemd refuses these in a program's path, however they are quoted.
  if (argv.front().find_first_of("\"'\\") != std::string::npos) {
    argv.insert(argv.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
  }
  std::ranges::transform(argv, argv.begin(), unit_word);
  std::string unit = std::string("# ") + kMark +
                     ", which replaces it. Add to it with\n"
                     "# `systemctl --user edit opendevhub`.\n"
                     "[Unit]\n"
                     "Description=odh, which confines coding agents\n\n"
                     "[Service]\n"
                     "Type=exec\n"
                     "# The colon turns off variables.\n"
                     "ExecStart=:" +
                     join(argv, " ") + "\n";
  for (const auto& [name, value] : job.env) {
    unit += "Environment=" + unit_word(std::string(name).append("=").append(value)) + "\n";
  }
  return unit +
         "Restart=on-failure\n"
         "RestartSec=1\n"
         "# Podman's containers may be in this unit's control group, and must outlive it.\n"
         "KillMode=process\n\n"
         "[Install]\n"
         "WantedBy=default.target\n";
}

std::string launchd_agent(const Job& job, const std::string& log_file) {
  Strings lines = {R"(<?xml version="1.0" encoding="UTF-8"?>)",
                   kDoctype,
                   std::string("<!-- ") + kMark + ", which replaces it. -->",
                   R"(<plist version="1.0"><dict>)",
                   "  <key>Label</key>" + element("string", kLabel),
                   "  <key>ProgramArguments</key><array>"};
  for (const std::string& word : job.argv) lines.push_back("    " + element("string", word));
  lines.insert(lines.end(), {"  </array>", "  <key>EnvironmentVariables</key><dict>"});
  for (const auto& [name, value] : job.env) {
    lines.push_back("    " + element("key", name) + element("string", value));
  }
  lines.insert(lines.end(), {"  </dict>", "  <key>RunAtLoad</key><true/>",
                             "  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>",
                             "  <key>StandardOutPath</key>" + element("string", log_file),
                             "  <key>StandardErrorPath</key>" + element("string", log_file),
                             "</dict></plist>\n"});
  return join(lines, "\n");
}

}  // namespace odh::service
