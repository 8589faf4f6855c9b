#include <gtest/gtest.h>

#include <regex>

#include "../seeded.h"
#include "common/http.h"
#include "engine/create_forms.h"

namespace odh::runtime {
namespace {

using testing::Alphabet;
using testing::awkward_texts;

TEST(Quoting, APartOfAUrlReadsBack) {
  for (const std::string& text : awkward_texts(Alphabet::bytes)) {
    const std::string encoded = url_encoded(text);
    ASSERT_EQ(encoded.find_first_of("/?#&=+; \r\n"), encoded.npos) << encoded;
    std::string read;
    for (std::size_t at = 0; at < encoded.size(); at += encoded[at] == '%' ? 3 : 1) {
      read += encoded[at] == '%'
                  ? static_cast<char>(std::stoi(encoded.substr(at + 1, 2), nullptr, 16))
                  : encoded[at];
    }
    ASSERT_EQ(read, text);
  }
}

TEST(Quoting, AMountsPathIsOneFieldOfItsFlag) {
  const std::regex flag(R"x(--mount=type=tmpfs,(?:target=([^,"]*)|"target=((?:[^"]|"")*)"))x");
  for (const std::string& text : awkward_texts(Alphabet::printable)) {
    const Strings argv = create_arguments({.mounts = {{.type = "tmpfs", .target = "/" + text}}});
    std::smatch parts;
    ASSERT_TRUE(std::ranges::any_of(argv, [&](const std::string& word) {
      return std::regex_match(word, parts, flag);
    })) << text;
    ASSERT_EQ(parts.str(1) + std::regex_replace(parts.str(2), std::regex("\"\""), "\""),
              "/" + text);
  }
}

}  // namespace
}  // namespace odh::runtime
