#include "fetch/logins.h"

#include <optional>

#include "base/files.h"
#include "base/spawn.h"
#include "devcontainer/documents.h"
#include "devcontainer/names.h"
#include "devcontainer/values.h"
#include "egress/http_head.h"

namespace odh::fetch {
namespace {

using namespace devcontainer;

/// What Docker keeps the login for docker.io under.
constexpr const char* kDockerHub = "https://index.docker.io/v1/";

Login with_password(const std::string& user, const std::string& password) {
  return {egress::base64(user + ":" + password)};
}

Strings login_files(const Environment& env) {
  const auto in = [&](const char* variable, const std::string& usual, const char* name) {
    const std::string folder = env.path(variable).empty() ? usual : env.path(variable);
    return folder.empty() ? "" : folder + name;
  };
  return {env.path("REGISTRY_AUTH_FILE"),
          in("DOCKER_CONFIG", env.home() + "/.docker", "/config.json"),
          in("XDG_RUNTIME_DIR", "", "/containers/auth.json"),
          "/run/containers/" + std::to_string(own_user_id()) + "/auth.json",
          in("XDG_CONFIG_HOME", env.home() + "/.config", "/containers/auth.json")};
}

/// A key may be written as a URL.
const Json* entry_for(const std::string& registry, const Json::Object& entries) {
  for (const auto& [key, entry] : entries) {
    const std::size_t scheme = key.find("://");
    const std::string host = scheme == std::string::npos
                                 ? key
                                 : key.substr(0, key.find('/', scheme + 3)).substr(scheme + 3);
    if (to_lower(host) == registry || (registry == "docker.io" && key == kDockerHub)) return &entry;
  }
  return nullptr;
}

std::optional<Login> ask_helper(const std::string& helper, const std::string& registry,
                                const Environment& env) {
  if (!is_made_of(helper, "._-")) return std::nullopt;
  const auto program = find_program("docker-credential-" + helper, env.get("PATH"));
  if (!program) return std::nullopt;
  const Captured run = run_captured({*program, "get"}, env.entries(), 60'000,
                                    registry == "docker.io" ? kDockerHub : registry);
  if (run.status != 0) return std::nullopt;
  const Json answer = parse_document(run.out, "the output of " + *program);
  const std::string user = text_at(answer, "Username"), secret = text_at(answer, "Secret");
  if (secret.empty()) return std::nullopt;
  return user == "<token>" ? Login{"", secret} : with_password(user, secret);
}

}  // namespace

Login login_for(const std::string& registry, const Environment& env) {
  const std::string listed = env.get("DEVCONTAINERS_OCI_AUTH");
  for (const std::string_view entry : split(listed, ',')) {
    const auto parts = split(entry, '|');
    if (parts.size() == 3 && parts[0] == registry) {
      return with_password(std::string(parts[1]), std::string(parts[2]));
    }
  }
  for (const std::string& path : login_files(env)) {
    if (file_type(path) == FileType::missing) continue;
    const std::string text = read_file(path, 1 << 20).value_or("");
    if (trim(text).empty()) continue;
    const Json file = parse_document(text, path);
    const Json* const own_helper = entry_for(registry, members_at(file, "credHelpers"));
    const std::string helper = own_helper ? text_of(*own_helper) : text_at(file, "credsStore");
    if (auto login = ask_helper(helper, registry, env)) return std::move(*login);
    if (const Json* const entry = entry_for(registry, members_at(file, "auths"))) {
      Login login{text_at(*entry, "auth"), text_at(*entry, "identitytoken")};
      if (!login.basic.empty() || !login.refresh_token.empty()) return login;
    }
  }
  return {};
}

}  // namespace odh::fetch
