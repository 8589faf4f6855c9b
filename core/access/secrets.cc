#include "access/secrets.h"

#include <Poco/HMACEngine.h>
#include <Poco/SHA2Engine.h>

#include "base/number.h"
#include "base/random.h"
#include "base/text.h"

namespace odh::access {
namespace {

/// Poco's, because loading OpenSSL would slow every start of odh-core.
struct Sha256 : Poco::SHA2Engine {
  enum { BLOCK_SIZE = 64, DIGEST_SIZE = 32 };
  Sha256() : SHA2Engine(SHA_256) {}
};

std::string derive(const Secrets& secrets, const std::string& purpose, std::string_view text = "") {
  return hmac(secrets.token, join({purpose, std::to_string(secrets.port), std::string(text)}, ":"));
}

}  // namespace

std::string random_secret() {
  return to_hex(random_bytes(32));
}

bool same_secret(std::string_view a, std::string_view b) {
  return Poco::DigestEngine::constantTimeEquals({a.begin(), a.end()}, {b.begin(), b.end()});
}

std::string hmac(std::string_view key, std::string_view message) {
  Poco::HMACEngine<Sha256> engine(key.data(), key.size());
  engine.update(message.data(), message.size());
  return Poco::DigestEngine::digestToHex(engine.digest());
}

std::string Secrets::origin() const {
  return "http://localhost:" + std::to_string(port);
}

std::string Secrets::link() const {
  return origin() + "/?token=" + token;
}

std::string Secrets::cookie() const {
  return derive(*this, "cookie");
}

std::string Secrets::browser_key() const {
  return derive(*this, "key");
}

std::string Secrets::cookie_name() const {
  return "odh_" + std::to_string(port);
}

std::string Secrets::environment_cookie(std::string_view environment) const {
  return derive(*this, "environment", environment);
}

std::string Secrets::environment_cookie_name() const {
  return "odh_environment_" + std::to_string(port);
}

std::string Secrets::environment_origin(std::string_view environment) const {
  return "http://" + std::string(environment) + ".localhost:" + std::to_string(port);
}

std::string Secrets::proof(std::string_view challenge) const {
  return derive(*this, "proof", challenge);
}

std::string Secrets::ticket(std::int64_t now_ms) const {
  const std::string issued = std::to_string(now_ms);
  return issued + "." + derive(*this, "ticket", issued);
}

bool Secrets::accepts_ticket(std::string_view offered, std::int64_t now_ms) const {
  const auto issued = parse_integer(offered.substr(0, offered.find('.')));
  return issued && same_secret(offered, ticket(*issued)) && *issued <= now_ms &&
         now_ms - *issued <= kTicketLifeMs;
}

}  // namespace odh::access
