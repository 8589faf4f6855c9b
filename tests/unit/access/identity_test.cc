#include <gmock/gmock.h>

#include "access/open_to_everyone.h"
#include "access/peer.h"
#include "access/server_lock.h"
#include "access/token_file.h"
#include "base/listening.h"
#include "base/private_file.h"
#include "peer.h"
#include "scratch.h"

namespace odh::access {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Identity : public ::testing::Test {
 protected:
  testing::Scratch scratch;
  const Locations locations{.state_dir = scratch.path("state")};
};

TEST_F(Identity, OneServerHoldsAStateFolderAndItsPortIsNeverStale) {
  EXPECT_EQ(server_port(locations), std::nullopt);
  for (const std::uint16_t port : {1, 7777, 65535}) {
    const ServerLock lock(locations);
    EXPECT_EQ(server_port(locations), std::nullopt);
    lock.announce(port);
    EXPECT_EQ(server_port(locations), port);
    EXPECT_THAT([&] { ServerLock{locations}; },
                ThrowsMessage<Error>(HasSubstr("running on port " + std::to_string(port))));
  }
  EXPECT_EQ(server_port(locations), std::nullopt);
}

TEST_F(Identity, ATokenThatOthersCanReadIsRefused) {
  const std::string token = ensure_token(locations);
  EXPECT_EQ(read_token(locations), token);

  testing::open_to_everyone(locations.token_file());
  EXPECT_THAT([&] { read_token(locations); }, ThrowsMessage<Error>(HasSubstr("other users")));

  make_private(locations.token_file());
  EXPECT_EQ(read_token(locations), token);
  EXPECT_NE(reset_token(locations), token);
}

TEST_F(Identity, APeerCountsOnlyWhileThisUserIsConnected) {
  Fd listener = listen_tcp(Endpoint::loopback_v4(0));
  const std::uint16_t port = local_port(listener.get());
  EXPECT_TRUE(is_listening(port));
  std::optional<testing::Peer> client = testing::Peer::to(port);
  const std::uint16_t client_port = local_port(client->fd());
  client->send("GET");
  EXPECT_TRUE(peer_is_same_user(client_port, port));
  EXPECT_FALSE(peer_is_same_user(port, port));
  client.reset();
  listener.reset();
  EXPECT_FALSE(peer_is_same_user(client_port, port));
  EXPECT_FALSE(is_listening(port));
}

}  // namespace
}  // namespace odh::access
