#include "agents/own_ports.h"

#include <unistd.h>

#include <fstream>
#include <set>
#include <string>

#include "base/files.h"

namespace odh::agents {

std::vector<std::uint16_t> ports_of_parent() {
  const std::string parent = "/proc/" + std::to_string(::getppid());
  std::set<std::string> open;
  for (const FolderEntry& entry : list_folder(parent + "/fd")) {
    open.insert(read_link(parent + "/fd/" + entry.name).value_or(""));
  }
  enum Column : std::uint8_t { kAddress = 1, kState = 3, kInode = 9 };
  std::vector<std::uint16_t> ports;
  for (const char* table : {"/net/tcp", "/net/tcp6"}) {
    std::ifstream lines(parent + table);
    for (std::string line; std::getline(lines, line);) {
      const auto columns = split(line, ' ');
      if (columns.size() <= kInode || columns[kState] != "0A" ||
          !open.contains("socket:[" + std::string(columns[kInode]) + "]")) {
        continue;
      }
      const std::string_view address = columns[kAddress];
      ports.push_back(std::stoi(std::string(address.substr(address.find(':') + 1)), nullptr, 16));
    }
  }
  return ports;
}

}  // namespace odh::agents
