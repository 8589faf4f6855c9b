#include <algorithm>
#include <random>

#include "config/keys.h"
#include "config/reading.h"
#include "seeded.h"

namespace odh::config::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(Ini, ReadsWhatPeopleType) {
  const Config config =
      ini("\xEF\xBB\xBF# top\r\n[ Sandbox ] ; why\r\n\tEnabled=No\r\n"
          "deny_read = a b , \"c, d\",'e ;f',, g#h ; comment, not an item\r\n"
          "domains = [::1], [::2]:80,\r\nlimits.wall_seconds = 1.5 # s\r\n"
          "deny_workspace_patterns = [Bb]in/, *.[ch]\r\nhost_ports = ; none\r\n"
          "[server]\rport = \"81\"");
  EXPECT_FALSE(config.sandbox.enabled);
  EXPECT_THAT(values(config.sandbox.deny_read), ElementsAre("a b", "c, d", "e ;f", "g#h"));
  EXPECT_THAT(values(config.sandbox.domains), ElementsAre("[::1]", "[::2]:80"));
  EXPECT_THAT(values(config.sandbox.deny_workspace_patterns), ElementsAre("[Bb]in/", "*.[ch]"));
  EXPECT_EQ(config.sandbox.domains[0].origin, "/etc/odh/c.ini:5");
  EXPECT_EQ(config.sandbox.limits.wall_seconds, 1.5);
  EXPECT_EQ(config.port, 81);
}

TEST(Ini, GivesPluginsText) {
  const Config config =
      ini("[plugin.Hook]\nURL = http://a/?b=1;c#d\nn = 5\nl = a, b\nr = 1\nr = 2\nhead.X-Y = z");
  EXPECT_EQ(config.plugin.at("hook").dump(),
            R"({"url":"http://a/?b=1;c#d","n":"5","l":"a, b","r":["1","2"],"head":{"X-Y":"z"}})");
}

TEST(Ini, RefusesWhatItCouldMisread) {
  const char* const cases[][2] = {{"deny_read = [\"a\", \"b\"]", "no brackets"},
                                  {"deny_read = [~/a]", "no brackets"},
                                  {"deny_read = []", "no brackets"},
                                  {"deny_read = ~/a ~/b", "two paths"},
                                  {"deny_read = \"/a, /b\"", "two paths"},
                                  {"deny_workspace_patterns = *.pem *.key", "two patterns"},
                                  {"deny_read = \u00A0~/a", "invisible"},
                                  {"deny_read = \u201C~/a\u201D", "typographic"},
                                  {"deny_read = /caf\xE9", "UTF-8"},
                                  {"deny_read = ~/a; ~/b", "commas"},
                                  {"deny_read = \"a", "not closed"},
                                  {"deny_read = a{, b", "not closed"},
                                  {"deny_read = \"a\" \"b\"", "closing quote"},
                                  {"domains: a.com", "key = value"},
                                  {"  b.com", "repeat its key"},
                                  {"= x", "key = value"},
                                  {"[sandbox", "in brackets"},
                                  {"[sandbx]", "nearest known key is \"sandbox\""},
                                  {"[sandbox.enabled]", "cannot hold keys"},
                                  {"enabled = false", "already set on line 2"},
                                  {"limits.memory_mb = 2G", "whole number"},
                                  {"limits.wall_seconds = nan", "a number"},
                                  {"limits.wall_seconds = 1,5", "a number"},
                                  {"port = 1", "\"server.port\""}};
  for (const auto& [line, advice] : cases) {
    const std::string text = std::string("[sandbox]\nenabled = true\n") + line;
    EXPECT_THAT(refusal([&] { ini(text); }),
                AllOf(StartsWith("/etc/odh/c.ini:3: "), HasSubstr(advice)));
  }
  EXPECT_THAT(refusal([] { ini(std::string("\xFF\xFE[\0s\0", 6)); }), HasSubstr("UTF-16"));
}

/// Writes one random config in both formats, the INI in a random style.
class Twins {
 public:
  explicit Twins(unsigned seed) : random_(seed) {
    std::vector<Key> keys = all_keys();
    std::ranges::shuffle(keys, random_);
    keys.resize(random_() % keys.size());
    for (const Key& key : keys) add(key);
  }

  std::string ini_text;
  Json document = Json::Object{};

 private:
  std::string pick(const Strings& from) { return from[random_() % from.size()]; }

  Json item_for(const Key& key) {
    if (key.type == Key::Type::boolean) return random_() % 2 == 0;
    if (key.type == Key::Type::integer) return 1 + random_() % 65535;
    if (key.type == Key::Type::number) return static_cast<double>(random_() % 1000) / 8;
    if (!key.choices.empty()) return pick(key.choices);
    if (key.name.ends_with("proxy")) return pick({"", "http://u:p%40;#@h:1", "http://[::1]:8"});
    if (key.name.ends_with(".domains"))
      return pick({"@defaults", "*.A.com:1", "::1", "[::2]", "*"});
    if (key.name.ends_with("mounts")) return pick({"~/a:/a:ro", "v:/v", "/d,e:/f", "/h=i:/j"});
    if (key.name.ends_with("patterns")) return pick({"**/*.x", "!a b", "*.{c,h}", "[ab]", "#*#"});
    if (key.defaults == Key::Defaults::implied) {
      return pick({"~/a", "/b c", "/d,e", "/f ;g", "/it's", "/é", "/h=i", "/j#k", "/l\\m"});
    }
    return pick({"one", "Two", "a_b", "true"});
  }

  std::string spell(const Json& item) {
    if (item.is_bool()) return item.as_bool() ? pick({"true", "Yes", "1"}) : pick({"FALSE", "off"});
    const std::string text = item.is_string() ? item.as_string() : item.dump();
    const bool needs_quotes = text.find_first_of(",;#[") != std::string::npos;
    return needs_quotes || random_() % 4 == 0 ? '"' + text + '"' : text;
  }

  void add(const Key& key) {
    const std::string name(key.name);
    const std::size_t dot = random_() % 2 == 0 ? name.find('.') : name.rfind('.');
    const auto end = [&] { return pick({"\n", "\r\n", " ; note\n", "\t# a, b\n\n"}); };
    const std::string start = pick({"", "  "}) + name.substr(dot + 1) + pick({"=", " = ", "\t= "});
    ini_text += "[" + name.substr(0, dot) + "]" + end() + start;
    Json::Array items(key.shape == Key::Shape::one    ? 1
                      : key.shape == Key::Shape::list ? random_() % 4
                                                      : 1 + random_() % 3);
    for (Json& item : items) {
      if (&item != items.data()) {
        ini_text += name.ends_with("setup") ? end() + start : pick({",", ", ", end() + start});
      }
      item = item_for(key);
      ini_text += spell(item);
    }
    ini_text += end();

    Json* at = &document;
    for (const std::string_view part : split(name, '.')) {
      if (at->find(part) == nullptr) at->as_object().emplace_back(part, Json::Object{});
      at = const_cast<Json*>(at->find(part));
    }
    *at = key.shape == Key::Shape::one ? items.front() : items;
  }

  std::mt19937 random_;
};

TEST(Ini, MeansTheSameAsJson) {
  std::mt19937 random = odh::testing::seeded();
  for (int round = 0; round < 500; ++round) {
    const Twins twins(random());
    SCOPED_TRACE(twins.ini_text);
    ASSERT_EQ(meaning(ini(twins.ini_text)), meaning(json(twins.document.pretty())));
  }
}

}  // namespace
}  // namespace odh::config::testing
