#include "checkouts/settings.h"

#include "read_back.h"

namespace odh::testing {
namespace {

TEST(Quoting, GitReadsSharedSettingsBack) {
  const Strings branches = awkward_texts(Alphabet::printable);
  const Strings values = awkward_texts(Alphabet::bytes);
  policy::GitSettings settings;
  Strings expected;
  for (std::size_t at = 0; at < values.size(); ++at) {
    // A section that is named by a URL is not shared.
    if (branches[at].empty() || branches[at].find("://") != std::string::npos) continue;
    settings.push_back({"branch", branches[at], "description", values[at]});
    expected.push_back(settings.back().key() + "\n" + values[at]);
  }
  const std::string git = find_program("git", "/usr/local/bin:/usr/bin").value();
  EXPECT_EQ(read_back({git, "config", "-f", "-", "-lz"}, checkouts::shared_settings(settings)),
            expected);
}

}  // namespace
}  // namespace odh::testing
