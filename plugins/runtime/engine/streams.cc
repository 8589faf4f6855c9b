#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <csignal>
#include <ctime>
#include <optional>

#include "common/feeder.h"
#include "common/words.h"
#include "engine/api.h"
#include "engine/operations.h"

namespace odh::runtime {
namespace {

/// Takes a part of stdout or stderr, and says whether more is wanted.
using OutputReceiver = std::function<bool(bool is_stderr, std::string_view bytes)>;

/// Without a terminal, each part has eight bytes before it: its stream, and at the end its size.
bool pass_output(Exchange& exchange, bool terminal, const OutputReceiver& receive) {
  std::string head;
  std::size_t left = terminal ? SIZE_MAX : 0;
  bool is_stderr = false;
  for (std::string part; !(part = exchange.next()).empty();) {
    for (std::string_view rest = part; !rest.empty();) {
      const std::string_view taken = rest.substr(0, left > 0 ? left : 8 - head.size());
      rest.remove_prefix(taken.size());
      if (left > 0) {
        left -= taken.size();
        if (!receive(is_stderr, taken)) return false;
        continue;
      }
      head += taken;
      if (head.size() == 8) {
        is_stderr = head[0] != 1;
        for (const unsigned char byte : head.substr(4)) left = left << 8 | byte;
        head.clear();
      }
    }
  }
  return true;
}

void copy_terminal_size(const Engine& engine, const std::string& session, int terminal) {
  winsize size{};
  if (::ioctl(terminal, TIOCGWINSZ, &size) < 0 || size.ws_row == 0) return;
  // It fails if the program has ended already.
  const Exchange attempt(
      engine, "POST",
      session + "/resize?h=" + std::to_string(size.ws_row) + "&w=" + std::to_string(size.ws_col));
}

int exit_status(const Engine& engine, const std::string& session) {
  for (int pause_ms = 1;; pause_ms = std::min(2 * pause_ms, 200)) {
    const json::value state = get(engine, session + "/json", "learn how the program ended");
    require(!state.is_null(), "the container was removed while the program ran");
    if (!is_set(state, "Running") && member(state, "ExitCode").is_int64()) {
      return static_cast<int>(member(state, "ExitCode").as_int64());
    }
    wait_for(-1, 0, engine.cancel_fd(), pause_ms);
  }
}

}  // namespace

int exec(const Engine& engine, const sdk::Exec& exec) {
  const json::value request = read_request(engine.call.request(), {"name", "user"});
  const std::string id = text_of(present_container(engine, text_of(request, "name")), "Id");
  const json::object wanted{{"Cmd", to_json(exec.argv)}, {"User", text_of(request, "user")},
                            {"Tty", exec.terminal},      {"AttachStdin", exec.in >= 0},
                            {"AttachStdout", true},      {"AttachStderr", true}};
  const std::string task = "run a program in the container";
  const std::string session =
      "/exec/" +
      text_of(Exchange(engine, "POST", "/containers/" + id + "/exec", wanted).expect(task).value(),
              "Id");
  Exchange stream(engine, "POST", session + "/start", json::object{{"Tty", exec.terminal}},
                  Exchange::Mode::upgrade);
  stream.expect(task);
  if (exec.terminal) copy_terminal_size(engine, session, exec.out);
  std::optional<Feeder> feeder;
  if (exec.in >= 0) {
    feeder.emplace(exec.in, [to = stream.socket()](std::string_view part, int cancel) {
      return part.empty() ? ::shutdown(to, SHUT_WR) == 0 : write_all(to, part, cancel);
    });
  }
  const bool was_read =
      pass_output(stream, exec.terminal, [&](bool is_stderr, std::string_view bytes) {
        const int fd = is_stderr ? exec.err : exec.out;
        return fd < 0 || write_all(fd, bytes, engine.cancel_fd());
      });
  return was_read ? exit_status(engine, session) : 128 + SIGPIPE;
}

void logs(const Engine& engine) {
  const json::value request = read_request(engine.call.request(), {"name", "follow"});
  const json::value record = present_container(engine, text_of(request, "name"));
  Exchange stream(engine, "GET",
                  "/containers/" + text_of(record, "Id") + "/logs?stdout=1&stderr=1" +
                      (is_set(request, "follow") ? "&follow=1" : ""));
  pass_output(stream.expect("read the container's output"), is_set(member(record, "Config"), "Tty"),
              [&](bool /*is_stderr*/, std::string_view bytes) {
                engine.call.say(bytes);
                return true;
              });
}

void watch(const Engine& engine) {
  read_request(engine.call.request(), {});
  // An engine answers before it listens. Another machine's clock cannot make up for that.
  Exchange stream(
      engine, "GET",
      "/events?filters=" + url_encoded(R"({"type":["container"]})") +
          (engine.is_elsewhere() ? "" : "&since=" + std::to_string(std::time(nullptr) - 1)));
  stream.expect("watch the engine");
  engine.call.answer("\n");
  std::string pending;
  for (std::string part; !(part = stream.next()).empty();) {
    pending += part;
    for (std::size_t end; (end = pending.find('\n')) != std::string::npos;
         pending.erase(0, end + 1)) {
      const json::value event = json::parse(pending.substr(0, end));
      const std::string name =
          text_of(member(member(event, "Actor"), "Attributes"), ODH_LABEL_WORKLOAD);
      if (is_name(name, "-_") && !text_of(event, "Action").starts_with("exec"))
        engine.call.answer(name + "\n");
    }
  }
  throw engine.unreachable("it closed the connection");
}

}  // namespace odh::runtime
