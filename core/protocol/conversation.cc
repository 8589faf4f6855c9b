#include "protocol/conversation.h"

#include "base/files.h"
#include "protocol/rendezvous.h"

namespace odh::protocol {

Conversation::Conversation(const Locations& locations, const std::string& agent,
                           const std::string& id)
    : scope(agent + "-" + id), file(locations.state_dir + "/conversations/" + scope) {
  scope_socket(locations, scope);
}

std::string Conversation::workspace() const {
  return read_file(file, 1 << 16).value_or("");
}

}  // namespace odh::protocol
