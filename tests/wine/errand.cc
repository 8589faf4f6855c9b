// A command for `odh run` to run, as Wine has few of its own.

#include <cstdlib>

#include "base/environment.h"
#include "base/files.h"
#include "base/json.h"
#include "base/socket.h"
#include "base/spawn.h"
#include "base/windows/handles.h"

int main(int count, char** words) {
  using namespace odh;
  const std::string errand = words[1];
  const Strings args(words + 2, words + count);
  if (errand == "args") write_all(1, Json(args).dump());
  if (errand == "env") write_all(1, Json(current_environment_entries()).dump());
  if (errand == "cat") write_all(1, read_up_to(0, 1 << 26));
  if (errand == "sleep") ::Sleep(100'000);
  if (errand == "flood") {
    for (;;) {
      DWORD written = 0;
      if (!::WriteFile(handle_of(1), "y\n", 2, &written, nullptr)) return 9;
    }
  }
  if (errand == "leave") {  // Starts a sleeper with a mark, and waits for a byte.
    spawn({.argv = {own_program(), "sleep", args.at(0)}, .new_session = true});
    write_all(1, "ready\n");
    read_some(0, 1);
  }
  if (errand == "get") {  // Prints the proxy's port, and its answer for a URL.
    const std::string proxy = Environment::current().get("HTTP_PROXY");
    const int port = std::stoi(proxy.substr(proxy.rfind(':') + 1));
    const Fd socket = connect_tcp(Endpoint::loopback_v4(port), 10'000);
    write_all(socket.get(), "GET " + args.at(0) + " HTTP/1.0\r\n\r\n");
    write_all(1, std::to_string(port) + "\n");
    for (std::string more = "!"; !more.empty() && wait_readable(socket.get(), 10'000);) {
      more = read_some(socket.get(), 4096);
      write_all(1, more);
    }
  }
  return errand == "exit" ? std::stoi(args.at(0)) : 0;
}
