#include "protocol/rendezvous.h"

#include "base/error.h"
#include "base/files.h"

namespace odh::protocol {

std::string identity() {
  const std::string core = Install::current().libexec_dir() + "/odh-core" + kProgramSuffix;
  std::string build = core + ":" + std::to_string(stamp_of(core).changed_ns) + ":";
  if (kSystem != System::gnu_linux) return build;
  return build + read_link("/proc/self/ns/mnt").value_or("") +
         read_link("/proc/self/ns/net").value_or("");
}

std::string agent_shell() {
  return Install::current().libexec_dir() +
         (kSystem == System::windows ? "/shell/odh-shell.exe" : "/shell/bash");
}

std::string scopes_folder(const Locations& locations) {
  return locations.state_dir + "/scopes";
}

std::string scope_socket(const Locations& locations, const std::string& name) {
  constexpr const char* kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
  if (name.empty() || name.size() > 64 || name.find_first_not_of(kAllowed) != std::string::npos) {
    throw UsageError("\"" + printable(name) +
                     "\" cannot name a scope. Use 1 to 64 letters, digits, dots, - and _.");
  }
  return scopes_folder(locations) + "/" + name + ".sock";
}

}  // namespace odh::protocol
