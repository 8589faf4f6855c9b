#include <gtest/gtest.h>

#include "fetch/download.h"
#include "fetch/logins.h"
#include "scratch.h"

// Nothing here connects to anything.
namespace odh::fetch {
namespace {

egress::Address at(const char* text) {
  return egress::Address::parse(text).value();
}

TEST(Reach, ForbidsLinkLocalAndMetadataAddressesInAnySpelling) {
  for (const char* text : {"169.254.169.254", "0xa9fea9fe", "::ffff:169.254.0.1", "fe80::1",
                           "64:ff9b::a9fe:a9fe", "fd00:ec2::254", "100.100.100.200", "0.0.0.0"}) {
    EXPECT_NE(forbidden_kind(at(text)), "") << text;
  }
  for (const char* text : {"127.0.0.1", "::1", "10.0.0.1", "192.0.2.1"}) {
    EXPECT_EQ(forbidden_kind(at(text)), "") << text;
  }
}

TEST(Reach, KnowsThisMachineAndPrivateNetworks) {
  const egress::Addresses own = {at("192.0.2.7")};
  for (const char* text :
       {"127.9", "::1", "192.0.2.7", "172.31.0.1", "fd12::1", "2002:0a00:0001::"}) {
    EXPECT_TRUE(is_near(at(text), own)) << text;
  }
  for (const char* text : {"192.0.2.8", "172.32.0.1", "2001:db8::1"}) {
    EXPECT_FALSE(is_near(at(text), own)) << text;
  }
}

TEST(Urls, NeedTlsAnywhereButLocalhost) {
  EXPECT_TRUE(Url("http://LOCALHOST:5000/a").is_plain);
  EXPECT_EQ(Url("https://[::1]/a").target.text(), "[::1]:443");
  for (const char* text : {"http://example.test/", "http://localhost.example.test/", "file:///a",
                           "http://localhost@example.test/", "https://a:b@example.test/",
                           "ftp://localhost/", "example.test", ""}) {
    EXPECT_THROW(Url{text}, Error) << text;
  }
}

TEST(Urls, TakeTheUsersProxy) {
  const Environment env({"HTTPS_PROXY=proxy.test:1", "no_proxy=a.test, .b.test"});
  EXPECT_EQ(Url("https://c.test/").proxy(env), "proxy.test:1");
  EXPECT_EQ(Url("https://x.b.test/").proxy(env), "");
  EXPECT_EQ(Url("http://localhost/").proxy(env), "");
}

TEST(Challenges, GiveTheirParameters) {
  const char* const challenge =
      R"(Bearer scope="a:pull,service=x", Realm="https://a/?b=c",service=s)";
  EXPECT_EQ(challenge_parameter(challenge, "realm"), "https://a/?b=c");
  EXPECT_EQ(challenge_parameter(challenge, "service"), "s");
  EXPECT_EQ(challenge_parameter(challenge, "error"), "");
}

TEST(Images, AreNamedAsEnginesNameThem) {
  const auto whole = [](const std::string& text) {
    const features::Reference it = features::parse_image(text);
    return it.place + " " + it.tag + " " + it.digest;
  };
  const std::string digest = features::digest_of("");
  EXPECT_EQ(whole("node"), "docker.io/library/node latest ");
  EXPECT_EQ(whole("index.docker.io/node:22.1"), "docker.io/library/node 22.1 ");
  EXPECT_EQ(whole("me/app:RC1"), "docker.io/me/app RC1 ");
  EXPECT_EQ(whole("localhost:5000/app@" + digest), "localhost:5000/app  " + digest);
  EXPECT_EQ(whole("ghcr.io/a/b:1@" + digest), "ghcr.io/a/b 1 " + digest);
  for (const char* text : {"", "a.test/../b", "a.test/b?c", "app@sha256:0"})
    EXPECT_THROW(whole(text), UsageError) << text;
}

TEST(Logins, ComeFromFilesAndHelpersForOneRegistryOnly) {
  const testing::Scratch home;
  home.write(".docker/config.json", R"({"credsStore": "absent", "credHelpers": {"h.test": "own"},
      "auths": {"https://a.test/v1/": {"auth": "YQ=="}, "p.test": {}}})");
  home.write(".config/containers/auth.json", R"({"auths": {"p.test": {"auth": "cA=="}}})");
  replace_file(home.path("docker-credential-own"),
               "#!/bin/sh\nread r; echo \"{\\\"Username\\\": \\\"<token>\\\", \\\"Secret\\\": "
               "\\\"$1 $r\\\"}\"",
               0700);
  const Environment env(
      {"HOME=" + home.path(), "PATH=" + home.path(), "DEVCONTAINERS_OCI_AUTH=x|y|z,e.test|u|p"});
  EXPECT_EQ(login_for("a.test", env).basic, "YQ==");
  EXPECT_EQ(login_for("p.test", env).basic, "cA==");
  EXPECT_EQ(login_for("e.test", env).basic, "dTpw");
  EXPECT_EQ(login_for("h.test", env).refresh_token, "get h.test");
  EXPECT_EQ(login_for("a.test:444", env).basic, "");
}

}  // namespace
}  // namespace odh::fetch
