#include "base/linux/process_table.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/fd.h"
#include "base/files.h"
#include "base/number.h"

namespace odh {

std::multimap<pid_t, pid_t> process_table() {
  std::multimap<pid_t, pid_t> children;
  for (const FolderEntry& entry : list_folder("/proc")) {
    const auto pid = parse_integer(entry.name);
    if (!pid) continue;
    const Fd file(::open(("/proc/" + entry.name + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    char text[256];
    const ssize_t size = ::read(file.get(), text, sizeof text);
    if (size <= 0) continue;
    // "PID (NAME) STATE PARENT ...", where the name may hold anything.
    const std::string_view line(text, size);
    const auto fields = split(line.substr(line.rfind(')') + 1), ' ');
    if (fields.size() > 1) children.emplace(parse_integer(fields[1]).value_or(0), *pid);
  }
  return children;
}

}  // namespace odh
