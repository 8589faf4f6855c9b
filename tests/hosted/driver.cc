// agent-driver LINK FOLDER VERB ARG...
// Makes one call of hosted::Client over a server's link, and prints the result as JSON.

#include <iostream>

#include "base/channel.h"
#include "hosted/client.h"

namespace odh {
namespace {

Json to_json(const hosted::Conversation& conversation) {
  Json::Array permissions;
  for (const hosted::Permission& it : conversation.permissions) permissions.push_back(to_json(it));
  return Json::Object{{"state", conversation.state},
                      {"failure", conversation.failure},
                      {"cost", conversation.cost},
                      {"input_tokens", conversation.input_tokens},
                      {"output_tokens", conversation.output_tokens},
                      {"permissions", permissions}};
}

Json run(const Strings& args) {
  const auto open = [&] { return connect_unix(args.at(0)); };
  const Channel keeper(open());
  keeper.receive();
  keeper.send(inside::FollowAgent{});
  const auto status = keeper.receive().value().as<inside::AgentStatus>();
  const hosted::Client client(hosted::Server::announced(status, open, args.at(1), {}));
  const std::string &verb = args.at(2), &subject = args.at(3);
  if (verb == "create") return client.create(subject);
  if (verb == "prompt") client.prompt(subject, {args.at(4), args.at(5), args.at(6)});
  if (verb == "abort") client.abort(subject);
  return to_json(client.show(subject));
}

}  // namespace
}  // namespace odh

int main(int count, char** words) try {
  std::cout << odh::run({words + 1, words + count}).dump();
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
