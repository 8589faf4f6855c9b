#pragma once

#include <string>
#include <string_view>

#include "features/reference.h"
#include "fetch/client.h"
#include "fetch/logins.h"

namespace odh::fetch {

inline constexpr std::size_t kLongestDocument = 4 << 20;

/// One of an OCI registry, read with the user's login if it asks for one.
class Repository {
 public:
  Repository(const features::Reference& reference, Client& client, const Environment& env)
      : registry_(reference.registry()),
        name_(reference.repository()),
        client_(client),
        env_(env) {}

  std::string get(const std::string& path, std::size_t limit, const std::string& accept);

 private:
  std::string answer(const std::string& challenge);
  std::string token_for(const std::string& challenge, const Login& login);

  const std::string registry_, name_;
  Client& client_;
  const Environment& env_;
  std::string authorization_;
};

/// The value of a parameter of a WWW-Authenticate header; "" if it has none.
std::string challenge_parameter(std::string_view challenge, std::string_view name);

}  // namespace odh::fetch
