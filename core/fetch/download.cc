#include "fetch/download.h"

#include "devcontainer/documents.h"
#include "devcontainer/values.h"
#include "features/tree.h"
#include "fetch/logins.h"

namespace odh::fetch {
namespace {

using namespace devcontainer;

constexpr std::size_t kLongestDocument = 4 << 20;

void verify(const std::string& bytes, const std::string& digest) {
  if (digest.empty() || features::digest_of(bytes) == digest) return;
  throw Error("what the server sent does not have the digest " + digest +
              ". If the feature was changed on purpose, remove it from the lockfile.");
}

class Repository {
 public:
  Repository(const features::Reference& reference, Client& client, const Environment& env)
      : registry_(reference.registry()),
        name_(reference.repository()),
        client_(client),
        env_(env) {}

  std::string get(const std::string& path, std::size_t limit, const std::string& accept) {
    const bool is_plain = registry_.substr(0, registry_.find(':')) == "localhost";
    const std::string url = (is_plain ? "http://" : "https://") + registry_ + "/v2/" + name_ + path;
    Response response = client_.send({url, limit, accept, authorization_});
    if (response.status == 401 && !response.challenge.empty()) {
      authorization_ = answer(response.challenge);
      if (!authorization_.empty()) response = client_.send({url, limit, accept, authorization_});
    }
    if (response.status == 200) return std::move(response.body);
    const std::string remedy =
        response.status == 404 ? "Check its name and version."
        : response.status == 401 || response.status == 403
            ? "Check its name, or log in with `docker login " + registry_ + "` or `podman login`."
            : "Try again later.";
    throw Error(registry_ + " answered " + std::to_string(response.status) + ". " + remedy);
  }

 private:
  std::string answer(const std::string& challenge) {
    const Login login = login_for(registry_, env_);
    if (!to_lower(challenge).starts_with("bearer ")) {
      return login.basic.empty() ? "" : "Basic " + login.basic;
    }
    std::string token = token_for(challenge, login);
    // A public feature needs no login, so one that has expired must not stand in its way.
    if (token.empty() && !(login.basic + login.refresh_token).empty()) {
      token = token_for(challenge, {});
    }
    return token.empty() ? "" : "Bearer " + token;
  }

  std::string token_for(const std::string& challenge, const Login& login) {
    const std::string query = "service=" + escaped(challenge_parameter(challenge, "service")) +
                              "&scope=" + escaped("repository:" + name_ + ":pull");
    Request request{challenge_parameter(challenge, "realm"), kLongestDocument};
    if (login.refresh_token.empty()) {
      request.url += (request.url.find('?') == std::string::npos ? "?" : "&") + query;
      if (!login.basic.empty()) request.authorization = "Basic " + login.basic;
    } else {
      request.form = query + "&client_id=odh&grant_type=refresh_token&refresh_token=" +
                     escaped(login.refresh_token);
    }
    const Response response = client_.send(request);
    if (response.status != 200) return "";
    const Json grant = parse_document(response.body, "the token from " + registry_);
    return text_at(grant, grant.find("token") ? "token" : "access_token");
  }

  const std::string registry_, name_;
  Client& client_;
  const Environment& env_;
  std::string authorization_;
};

Archive download_tarball(const std::string& url, const std::string& pin, Client& client) {
  Response response = client.send({url, features::Tree::kMostBytes});
  if (response.status != 200) {
    throw Error("its server answered " + std::to_string(response.status) + ". Check the URL.");
  }
  verify(response.body, pin);
  return {features::digest_of(response.body), std::move(response.body)};
}

}  // namespace

Archive download(const features::Reference& reference, const std::string& pin, Client& client,
                 const Environment& env) {
  if (reference.kind == features::Reference::Kind::tarball) {
    return download_tarball(reference.place, pin, client);
  }
  Repository repository(reference, client, env);
  const std::string text =
      repository.get("/manifests/" + (pin.empty() ? reference.tag : pin), kLongestDocument,
                     "application/vnd.oci.image.manifest.v1+json");
  verify(text, pin);
  const Json manifest = parse_document(text, "its manifest");
  const Json::Array& layers = items_at(manifest, "layers");
  const std::string layer = layers.empty() ? "" : text_at(layers[0], "digest");
  if (text_at(value_at(manifest, "config"), "mediaType") != "application/vnd.devcontainers" ||
      !features::is_digest(layer)) {
    throw Error("the registry has something other than a feature there. Check its name.");
  }
  std::string bytes = repository.get("/blobs/" + layer, features::Tree::kMostBytes, "*/*");
  verify(bytes, layer);
  return {features::digest_of(text), std::move(bytes)};
}

std::string challenge_parameter(std::string_view challenge, std::string_view name) {
  for (std::size_t equals; (equals = challenge.find('=')) != challenge.npos;) {
    std::string_view key = trim(challenge.substr(0, equals));
    key.remove_prefix(key.find_last_of(" ,") + 1);
    challenge = trim(challenge.substr(equals + 1));
    const bool quoted = challenge.starts_with('"');
    challenge.remove_prefix(quoted);
    const std::string_view value = challenge.substr(0, challenge.find(quoted ? '"' : ','));
    if (to_lower(key) == name) return std::string(value);
    challenge.remove_prefix(std::min(value.size() + 1, challenge.size()));
  }
  return "";
}

}  // namespace odh::fetch
