#include "fetch/client.h"

#include <sys/socket.h>

#include "base/files.h"
#include "devcontainer/names.h"
#include "egress/system_network.h"

namespace odh::fetch {
namespace {

/// SSL_CERT_FILE replaces the system's certificates, and NODE_EXTRA_CA_CERTS adds to either.
void choose_roots(CURL* curl, const Environment& env) {
  constexpr std::size_t kLargest = 16 << 20;
  std::string bundle = env.path("SSL_CERT_FILE");
  if (!bundle.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, bundle.c_str());
  const std::string extra = env.path("NODE_EXTRA_CA_CERTS");
  if (extra.empty()) return;
  const char* system = nullptr;
  curl_easy_getinfo(curl, CURLINFO_CAINFO, &system);
  if (bundle.empty() && system != nullptr) bundle = system;
  std::string both =
      read_file(bundle, kLargest).value_or("") + "\n" + read_file(extra, kLargest).value_or("");
  curl_blob blob{both.data(), both.size(), CURL_BLOB_COPY};
  curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &blob);
}

}  // namespace

Client::Client(Environment env, Reach reach)
    : env_(std::move(env)),
      own_(egress::own_addresses()),
      curl_(curl_easy_init(), curl_easy_cleanup),
      reach_(reach) {
  CURL* const curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "odh/" ODH_VERSION);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_NOPROXY, "");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 10L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 20L);
  curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, &open_socket);
  curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, this);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, this);
  choose_roots(curl, env_);
}

void Client::judge(const egress::Address& address) const {
  if (const std::string_view kind = forbidden_kind(address); !kind.empty()) {
    throw Error(host_ + " is " + std::string(kind) + ", from which odh fetches nothing.");
  }
  if (is_plain_ && !egress::is_loopback(address)) throw Error("localhost is not this machine.");
  if (reach_ == Reach::far && is_near(address, own_)) {
    throw TooNear(host_ +
                  " is this machine or on its network, so fetching from it needs approval.");
  }
}

curl_socket_t Client::open_socket(void* client, curlsocktype, curl_sockaddr* address) {
  Client& self = *static_cast<Client*>(client);
  try {
    egress::Addresses dialled;
    egress::append(dialled, &address->addr);
    if (!self.is_proxied_) self.judge(dialled.at(0));
    return ::socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
  } catch (...) {
    self.refusal_ = std::current_exception();
    return CURL_SOCKET_BAD;
  }
}

std::size_t Client::receive(char* bytes, std::size_t, std::size_t count, void* client) {
  Client& self = *static_cast<Client*>(client);
  if (count > self.limit_ - self.body_.size()) return 0;
  self.body_.append(bytes, count);
  return count;
}

void Client::exchange(const Url& url, const Request& request) {
  const std::string proxy = url.proxy(env_);
  host_ = url.target.host;
  body_.clear();
  limit_ = request.limit;
  is_plain_ = url.is_plain;
  is_proxied_ = !proxy.empty();
  refusal_ = nullptr;
  if (url.target.address) judge(*url.target.address);
  if (devcontainer::has_control_character(request.authorization)) {
    throw Error("the login or token for " + host_ + " is damaged. Log in again.");
  }

  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, ("Accept: " + request.accept).c_str()), curl_slist_free_all);
  // curl leaves out a header that has no value.
  curl_slist_append(headers.get(), ("Authorization: " + request.authorization).c_str());
  CURL* const curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_CURLU, url.parsed.get());
  curl_easy_setopt(curl, CURLOPT_PROXY, proxy.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.form.c_str());
  if (request.form.empty()) curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);

  const CURLcode result = curl_easy_perform(curl);
  if (result == CURLE_COULDNT_CONNECT && refusal_) std::rethrow_exception(refusal_);
  if (result == CURLE_WRITE_ERROR) {
    throw Error(host_ + " sent more than the limit of " + std::to_string(limit_ >> 20) + " MiB.");
  }
  if (result != CURLE_OK) {
    throw Error("cannot fetch from " + url.target.text(443) + ": " + curl_easy_strerror(result) +
                ". Check the name, the network and the server's certificate.");
  }
  if (reach_ == Reach::named) {
    const char* peer = nullptr;
    curl_easy_getinfo(curl, CURLINFO_PRIMARY_IP, &peer);
    const auto address = is_proxied_ ? url.target.address : egress::Address::parse(peer);
    reach_ = address && is_near(*address, own_) ? Reach::any : Reach::far;
  }
}

Response Client::send(Request request) {
  constexpr int kMostRedirects = 10;
  const Url first(request.url);
  bool has_left = false;
  for (int hop = 0; hop <= kMostRedirects; ++hop) {
    const Url url(request.url);
    has_left = has_left || url.target != first.target || url.is_plain != first.is_plain;
    if (has_left) request.authorization = request.form = "";
    exchange(url, request);
    const char* next = nullptr;
    curl_easy_getinfo(curl_.get(), CURLINFO_REDIRECT_URL, &next);
    if (next) {
      request.url = next;
      continue;
    }
    Response response{.body = std::move(body_)};
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &response.status);
    curl_header* header = nullptr;
    if (!has_left && curl_easy_header(curl_.get(), "WWW-Authenticate", 0, CURLH_HEADER, -1,
                                      &header) == CURLHE_OK) {
      response.challenge = header->value;
    }
    return response;
  }
  throw Error(first.target.host + " redirects without end.");
}

}  // namespace odh::fetch
