#include "compose/documents.h"
#include "compose/dotenv.h"
#include "compose/real_compose.h"
#include "seeded.h"

namespace odh::testing {
namespace {

class Quoting : public ComposeTest {
 protected:
  /// Compose's view of a service's `key`. It prints each "$" twice.
  Json read_by_compose(Json::Object service, const char* key) const {
    service.emplace_back("image", "x");
    const Json file = Json::Object{{"services", Json::Object{{"app", service}}}};
    const Json model =
        compose.config("work", folder, {write("compose.yml", compose::to_yaml({file}))}, {});
    return model.at("services").at("app").at(key);
  }

  const Strings texts = awkward_texts(Alphabet::controls);
};

TEST_F(Quoting, ComposeReadsYamlBack) {
  Strings words;
  for (const std::string& text : texts) words.push_back(compose::escaped(text));
  EXPECT_EQ(read_by_compose({{"command", words}}, "command").pretty(), Json(words).pretty());
}

TEST_F(Quoting, ComposeReadsAFileOfVariablesBack) {
  std::map<std::string, std::string> variables;
  for (const std::string& text : texts) variables["V" + std::to_string(variables.size())] = text;
  const Json read =
      read_by_compose({{"env_file", write("a.env", compose::to_dotenv(variables))}}, "environment");
  for (const auto& [name, text] : variables) {
    EXPECT_EQ(read.at(name).as_string(), compose::escaped(text));
  }
}

}  // namespace
}  // namespace odh::testing
