#include "ports/wishes.h"

#include <gmock/gmock.h>

namespace odh::ports {
namespace {

using ::testing::FieldsAre;
using ::testing::HasSubstr;

TEST(Wishes, TakeTheirAttributes) {
  const auto wishes = wishes_of(parse_json(R"({
    "forwardPorts": [3000, "LOCALHOST:3000", "db:5432", "4001", "db:", 0],
    "portsAttributes": {"1-4001": {"protocol": "https"}, "3000": {"label": "App"},
                        "db:5432": {"requireLocalPort": true, "label": 1}},
    "otherPortsAttributes": {"label": "Other"}})"));
  ASSERT_EQ(wishes.size(), 5);
  EXPECT_THAT(wishes[0], FieldsAre("", 3000, "App", false, false, ""));
  EXPECT_THAT(wishes[1], FieldsAre("db", 5432, "", true, false, ""));
  EXPECT_THAT(wishes[2], FieldsAre("", 4001, "", false, true, ""));
  EXPECT_THAT(wishes[3].problem, HasSubstr("db: in forwardPorts is not a port"));
  EXPECT_THAT(wishes[4].problem, HasSubstr("0 in forwardPorts"));
}

TEST(Wishes, AreLimited) {
  Json::Array ports;
  for (int port = 2000; port < 9000; ++port) ports.emplace_back(port);
  const auto wishes = wishes_of(Json::Object{{"forwardPorts", ports}});
  ASSERT_EQ(wishes.size(), kMostForwarded + 1);
  EXPECT_THAT(wishes.back().problem, HasSubstr("at most"));
}

TEST(Wishes, LandOnNothingThatTheUserExpectsElsewhere) {
  config::Config config;
  config.port = 7778;
  config.personal.host_ports = {7780};
  config.projects["other"].host_ports = {7781};
  config.sandbox.host_ports = {7782};
  config.sandbox.domains = {{"*"}, {"127.0.0.1:7783"}, {"example.com:7785"}};
  const PortSet reserved = reserved_ports(config, 7779);
  EXPECT_EQ(candidates({.port = 7777}, reserved, {7777, 7784}).at(0), 7785);
  EXPECT_EQ(candidates({.port = 80}, reserved, {}).at(0), 8080);
  EXPECT_THAT(candidates({.port = 65535}, reserved, {65535}), ::testing::ElementsAre(65535));
  EXPECT_THAT(candidates({.port = 3000, .exact = true}, reserved, {}),
              ::testing::ElementsAre(3000));
  EXPECT_TRUE(candidates({.port = 7777, .exact = true}, reserved, {}).empty());
  EXPECT_TRUE(candidates({.port = 22, .exact = true}, reserved, {}).empty());
}

}  // namespace
}  // namespace odh::ports
