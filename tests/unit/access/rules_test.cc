#include "access/rules.h"

#include <gtest/gtest.h>

namespace odh::access {
namespace {

const Secrets kSecrets{std::string(64, 'a'), 7777};

TEST(Access, HmacMatchesRfc4231) {
  EXPECT_EQ(hmac("Jefe", "what do ya want for nothing?"),
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

TEST(Access, KnowsItsOwnNames) {
  for (const std::string host :
       {"localhost:7777", "LOCALHOST:7777", "127.0.0.1:7777", "[::1]:7777"}) {
    EXPECT_TRUE(is_own_host(host, 7777)) << host;
    EXPECT_TRUE(is_own_origin("http://" + host, 7777)) << host;
    EXPECT_FALSE(is_own_origin("https://" + host, 7777)) << host;
  }
  for (const std::string host :
       {"", "localhost", "localhost:17777", "localhost:777", "a.localhost:7777",
        "localhost.example:7777", "localhost:7777@example", "0.0.0.0:7777"}) {
    EXPECT_FALSE(is_own_host(host, 7777)) << host;
    EXPECT_FALSE(is_own_origin("http://" + host, 7777)) << host;
  }
  EXPECT_TRUE(is_own_host("localhost", 80));
  EXPECT_FALSE(is_own_origin("null", 7777));
}

TEST(Access, ABrowserNeedsBothSecretsOfThisPort) {
  const std::string cookie = "odh_7777=" + kSecrets.cookie(), key = kSecrets.browser_key();
  EXPECT_TRUE(is_signed_in({"", "odh_7777=planted; " + cookie + "; b=c", key}, kSecrets));
  EXPECT_FALSE(is_signed_in({"", cookie, ""}, kSecrets));
  EXPECT_FALSE(is_signed_in({"", "", key}, kSecrets));
  EXPECT_FALSE(is_signed_in({"", "odh_7778=" + kSecrets.cookie(), key}, {kSecrets.token, 7778}));
}

TEST(Access, NobodyIsSignedInWithoutAToken) {
  const Secrets none{"", 7777};
  EXPECT_FALSE(is_signed_in({"Bearer ", "odh_7777=" + none.cookie(), none.browser_key()}, none));
}

TEST(Access, ATicketExpiresAndCannotBeRedated) {
  const std::string ticket = kSecrets.ticket(1000);
  EXPECT_TRUE(kSecrets.accepts_ticket(ticket, 1000 + Secrets::kTicketLifeMs));
  EXPECT_FALSE(kSecrets.accepts_ticket(ticket, 1001 + Secrets::kTicketLifeMs));
  EXPECT_FALSE(kSecrets.accepts_ticket("2" + ticket.substr(1), 2000));
  EXPECT_FALSE(kSecrets.accepts_ticket("0" + ticket, 2000));
  EXPECT_FALSE(kSecrets.accepts_ticket("", 2000));
}

}  // namespace
}  // namespace odh::access
