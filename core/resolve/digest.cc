#include "resolve/digest.h"

#include <Poco/SHA1Engine.h>
#include <Poco/SHA2Engine.h>

namespace odh::resolve {
namespace {

std::string digest(Poco::DigestEngine&& engine, const std::string& bytes) {
  engine.update(bytes);
  const Poco::DigestEngine::Digest& result = engine.digest();
  return {result.begin(), result.end()};
}

}  // namespace

std::string sha1(const std::string& bytes) {
  return digest(Poco::SHA1Engine(), bytes);
}
std::string sha256(const std::string& bytes) {
  return digest(Poco::SHA2Engine(), bytes);
}

}  // namespace odh::resolve
