#include "devcontainer/names.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace odh::devcontainer {

bool is_made_of(std::string_view text, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [&](unsigned char next) {
    return (next < 0x80 && std::isalnum(next)) || others.find(next) != others.npos;
  });
}

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; });
}

bool names_a_file(std::string_view image) {
  const std::size_t colon = image.find(':');
  return colon != image.npos &&
         contains({"dir", "oci", "oci-archive", "docker-archive", "docker-daemon", "sif", "tarball",
                   "ostree", "containers-storage"},
                  image.substr(0, colon));
}

bool is_image_name(std::string_view text) {
  return is_made_of(text, "._-/:@") && is_made_of(text.substr(0, 1), "") && text.size() <= 512 &&
         text.find(":/") == text.npos && !names_a_file(text);
}

bool is_user_name(std::string_view text) {
  return is_made_of(text, "._-@:+") && !text.starts_with('-') && !text.starts_with(':');
}

bool is_variable_name(std::string_view text) {
  return is_made_of(text, "_-.:/()+@");
}

}  // namespace odh::devcontainer
