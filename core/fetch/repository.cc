#include "fetch/repository.h"

#include "devcontainer/documents.h"
#include "devcontainer/values.h"

namespace odh::fetch {

using namespace devcontainer;

std::string Repository::get(const std::string& path, std::size_t limit, const std::string& accept) {
  const bool is_plain = registry_.substr(0, registry_.find(':')) == "localhost";
  const std::string host = registry_ == "docker.io" ? "registry-1.docker.io" : registry_;
  const std::string url = (is_plain ? "http://" : "https://") + host + "/v2/" + name_ + path;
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

std::string Repository::answer(const std::string& challenge) {
  const Login login = login_for(registry_, env_);
  if (!to_lower(challenge).starts_with("bearer ")) {
    return login.basic.empty() ? "" : "Basic " + login.basic;
  }
  std::string token = token_for(challenge, login);
  // What is public needs no login, so one that has expired must not stand in its way.
  if (token.empty() && !(login.basic + login.refresh_token).empty()) {
    token = token_for(challenge, {});
  }
  return token.empty() ? "" : "Bearer " + token;
}

std::string Repository::token_for(const std::string& challenge, const Login& login) {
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
