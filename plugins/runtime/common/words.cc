#include "common/words.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "common/json_object.h"

namespace odh::runtime {
namespace {

bool is_alphanumeric(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

std::string in_quotes(std::string_view text) {
  return json_string(text);
}

bool is_among(std::string_view word, const sdk::Strings& words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_made_of(std::string_view word, std::string_view others) {
  return !word.empty() && std::ranges::all_of(word, [&](char c) {
    return is_alphanumeric(c) || others.find(c) != std::string_view::npos;
  });
}

bool is_name(std::string_view word, std::string_view others) {
  return is_made_of(word, others) && is_alphanumeric(word.front());
}

std::string literal(const std::string& text) {
  return boost::replace_all_copy(text, "$", "$$");
}

std::string plain(const std::string& written) {
  return boost::replace_all_copy(written, "$$", "$");
}

std::string checked_reference(const std::string& image) {
  // These would make it a path: in a URL, or to Podman, which reads dir:/etc as a folder.
  const auto lacks = [&](const char* part) { return image.find(part) == std::string::npos; };
  require(is_name(image, "._-:/@") && lacks("/.") && lacks("//") && lacks(":/") && lacks(":."),
          in_quotes(image) + " is not the name of an image. Write it as REGISTRY/NAME:TAG.");
  return image;
}

std::string checked_key(const std::string& key) {
  const bool is_plain = std::ranges::none_of(
      key, [](unsigned char c) { return c <= ' ' || c == '=' || c == '*' || c == '#'; });
  require(!key.empty() && is_plain,
          in_quotes(key) + " cannot name a variable or a label. Leave out spaces, =, * and #.");
  return key;
}

}  // namespace odh::runtime
