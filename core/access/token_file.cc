#include "access/token_file.h"

#include "access/secrets.h"
#include "base/error.h"
#include "base/files.h"
#include "base/private_file.h"

namespace odh::access {

std::string read_token(const Locations& locations) {
  constexpr std::size_t kShortest = 32, kLongest = 1024;
  const std::string path = locations.token_file();
  const auto unusable = [&](const std::string& reason) {
    return Error("cannot use the access token " + path + ": " + reason +
                 ". Run `odh token --reset`.");
  };
  const auto content = read_file(path, kLongest);
  if (!content) throw unusable("it is missing");
  if (!is_private(path)) throw unusable("other users have access to it");
  const std::string token(trim(*content));
  if (token.size() < kShortest || token.find_first_not_of("0123456789abcdef") != token.npos) {
    throw unusable("it is damaged");
  }
  return token;
}

std::string current_token(const Locations& locations) try {
  return read_token(locations);
} catch (const Error&) {
  return "";
}

std::string reset_token(const Locations& locations) {
  std::string token = random_secret();
  make_folders(locations.state_dir);
  replace_file(locations.token_file(), token + "\n");
  return token;
}

std::string ensure_token(const Locations& locations) {
  const bool missing = file_type(locations.token_file()) == FileType::missing;
  return missing ? reset_token(locations) : read_token(locations);
}

}  // namespace odh::access
