// Messages between odh's programs, git's index, and a plugin's ELF tables.
#include "inside/keep_messages.h"
#include "inside/messages.h"
#include "plugin_tool/linkage.h"
#include "protocol/messages.h"
#include "resolve/git_index.h"
#include "target.h"

namespace odh::fuzz {
namespace {

template <class T>
void check_message(std::string_view input) {
  const auto message = unless([&] { return wire::decode<T>(input); });
  if (!message) return;
  const std::string bytes = wire::encode(*message);
  expect(bytes.size() <= input.size(), "a message holds no more than was sent");
  expect(wire::encode(wire::decode<T>(bytes)) == bytes, "a message reads back");
}

template <class... T>
void check_messages(std::string_view input) {
  (check_message<T>(input), ...);
}

void check_index(std::string_view input) {
  for (const std::size_t id_size : {20, 32}) {
    resolve::read_git_index(input, id_size, [&](const resolve::IndexEntry& entry) {
      expect(entry.object_id.size() == id_size && entry.path.find('\0') == entry.path.npos,
             "an entry has an id and a path");
    });
  }
}

void check_linkage(std::string_view input) {
  unless([&] { return plugin_tool::read_linkage(input); });
}

const Format kFormats[] = {
    {"binary", 'i', check_index},
    {"binary", 'e', check_linkage},
    {"binary", 'c',
     check_messages<inside::Start, inside::Output, inside::Usage, inside::Order,
                    inside::AgentStatus>},
    {"binary", 'p',
     check_messages<protocol::Request, protocol::Plan, protocol::GuardSpec, protocol::Denied,
                    protocol::Dialled, protocol::Exited>},
};

}  // namespace
}  // namespace odh::fuzz
