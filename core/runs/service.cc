#include "runs/service.h"

#include "base/detached.h"
#include "runs/listener.h"
#include "runs/session.h"

namespace odh::runs {

void send_refusal(const Fd& connection, const std::string& reason) {
  Channel(Fd::copy_of(connection.get())).send(protocol::Refusal{reason});
}

Service::Service(const Shared& shared)
    : facilities_(shared, [this](const std::string& path) { return listen_on(path); }) {}

Service::~Service() {
  control_.reset();
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    for (const int connection : connections_) hang_up(connection);
  }
  wait_until_idle();
}

std::shared_ptr<void> Service::listen_on(const std::string& path) {
  return listen_for_channels(path, [this](Fd connection) { adopt(std::move(connection)); });
}

void Service::listen() {
  control_ = listen_on(facilities_.locations.control_socket());
}

void Service::serve_privately(Fd connection) {
  adopt(std::move(connection));
  wait_until_idle();
}

void Service::wait_until_idle() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return connections_.empty(); });
}

void Service::adopt(Fd connection) {
  const int number = connection.get();
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  try {
    run_detached([this, channel = Channel(std::move(connection))] {
      try {
        Session(facilities_, channel).serve();
      } catch (const std::exception& error) {
        channel.send(protocol::Refusal{error.what()});
      }
      const std::lock_guard lock(mutex_);
      connections_.erase(channel.fd());
      idle_.notify_all();
    });
    connections_.insert(number);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the runner sees a hang-up.
  }
}

}  // namespace odh::runs
