#include <regex>

#include "base/files.h"
#include "config/keys.h"
#include "config/personal_keys.h"
#include "config/reading.h"

namespace odh::config::testing {
namespace {

std::string shipped(const std::string& name) {
  return read_file(ODH_SOURCE_DIR "/" + name, 1 << 20).value();
}

TEST(Examples, AreTheDefaults) {
  EXPECT_EQ(meaning(json(kExampleJson)), meaning(ini("")));
  EXPECT_EQ(meaning(ini(kExampleIni)), meaning(ini("")));
}

TEST(Examples, AgreeWithTheirCommentedSettingsSwitchedOn) {
  const Config a = json(std::regex_replace(kExampleJson, std::regex(R"(// ("\w+": ))"), "$1"));
  const Config b = ini(std::regex_replace(kExampleIni, std::regex(R"(; (\w+ =|\[))"), "$1"));
  EXPECT_EQ(meaning(a), meaning(b));
  EXPECT_NE(meaning(a), meaning(ini("")));
}

TEST(Examples, AndTheManualNameEveryKey) {
  const std::string manual = shipped("docs/configuration.md");
  for (const Key& key : all_keys()) {
    const std::string last(key.name.substr(key.name.rfind('.') + 1));
    EXPECT_THAT(kExampleJson, ::testing::HasSubstr('"' + last + "\":"));
    EXPECT_THAT(kExampleIni, ::testing::HasSubstr(last + " ="));
    EXPECT_NE(manual.find('`' + std::string(key.name) + '`'), std::string::npos) << key.name;
  }
}

class Schema : public ::testing::Test {
 protected:
  const Json& follow(const Json& node) const {
    const Json* reference = node.find("$ref");
    return reference ? schema_.at("$defs").at(split(reference->as_string(), '/').back()) : node;
  }

  void compare(const Key& key, const Json& node) const {
    SCOPED_TRACE(key.name);
    const Json& shape =
        key.shape == Key::Shape::one_or_list ? node.at("anyOf").as_array()[1] : node;
    const Json& items = key.shape == Key::Shape::one ? shape : shape.at("items");
    const Json& item = follow(items.find("anyOf") ? items.at("anyOf").as_array()[0] : items);
    const char* const types[] = {"string", "boolean", "integer", "number"};
    EXPECT_EQ(item.at("type").as_string(), types[static_cast<int>(key.type)]);
    EXPECT_EQ(item.find("enum") ? item.at("enum").as_strings() : Strings(), key.choices);
    EXPECT_EQ(item.find("minimum") ? item.at("minimum").as_int() : 0, key.least);
    EXPECT_EQ(item.find("maximum") ? item.at("maximum").as_int() : 0, key.most);
    if (!key.variables.empty()) return;
    EXPECT_EQ(node.at("default").dump(),
              key.fallback.is_null() ? R"(["@defaults"])" : key.fallback.dump());
  }

  std::size_t compare_section(const Json& section, const std::string& prefix) const {
    EXPECT_FALSE(section.at("additionalProperties").as_bool());
    std::size_t keys = 0;
    for (const auto& [part, node] : section.at("properties").as_object()) {
      const std::string name = prefix + part;
      if (const Key* key = find_key(name)) {
        compare(*key, node);
        ++keys;
      } else if (!contains({"$schema", "plugin", "mcp", "project"}, name)) {
        EXPECT_TRUE(is_section(name)) << name;
        keys += compare_section(node, name + ".");
      }
    }
    return keys;
  }

  const Json schema_ = parse_json(shipped("config/odh.schema.json"));
};

TEST_F(Schema, MatchesTheTableOfKeys) {
  EXPECT_EQ(compare_section(schema_, ""), all_keys().size());
}

TEST_F(Schema, HasTheKeysOfAProject) {
  const Json& keys =
      schema_.at("properties").at("project").at("additionalProperties").at("properties");
  for (const auto& [part, node] : keys.as_object()) EXPECT_TRUE(find_project_key(part)) << part;
  EXPECT_EQ(keys.as_object().size(), personal_keys().size() + 1);
}

}  // namespace
}  // namespace odh::config::testing
