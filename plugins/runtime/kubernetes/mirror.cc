#include "kubernetes/mirror.h"
#include "common/folders.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

namespace odh::kubernetes {
namespace {

constexpr const char* kMarkFile = "/kube-changed";

bool tell(const Fd& follower, std::string_view lines) {
  return ::send(follower.get(), lines.data(), lines.size(), MSG_DONTWAIT | MSG_NOSIGNAL) ==
         std::ssize(lines);
}

}  // namespace

void Mirror::update(const PodWatch& watch, const std::string& lines) {
  const std::lock_guard lock(mutex_);
  pods_ = std::make_shared<Pods>(watch.pods());
  version_ = watch.version();
  ++updates_;
  std::erase_if(followers_, [&](const Fd& it) { return !tell(it, lines); });
}

void Mirror::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  pods_.reset();
  followers_.clear();
}

bool Mirror::is_closed() const {
  const std::lock_guard lock(mutex_);
  return closed_;
}

Fd Mirror::follow() {
  auto [near, far] = socket_pair();
  const std::lock_guard lock(mutex_);
  if (pods_) tell(near, "\n");
  if (!closed_) followers_.push_back(std::move(near));
  return std::move(far);
}

void Mirror::expect(std::uint64_t version) {
  const std::lock_guard lock(mutex_);
  expected_ = std::max(expected_, version);
}

std::shared_ptr<const Pods> Mirror::pods() const {
  const std::lock_guard lock(mutex_);
  return version_ < expected_ ? nullptr : pods_;
}

std::shared_ptr<const Sets> Mirror::sets(const std::string& mark,
                                         const std::function<Sets()>& fetch) {
  std::unique_lock lock(mutex_);
  const std::pair now(mark, updates_);
  if (sets_ && sets_as_of_ == now) return sets_;
  lock.unlock();
  const auto fetched = std::make_shared<const Sets>(fetch());
  lock.lock();
  sets_as_of_ = now;
  return sets_ = fetched;
}

Change::Change(const sdk::RuntimeCall& call)
    : file_(::open((make_folder(private_folder(call)) + kMarkFile).c_str(),
                   O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)) {}

Change::~Change() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  [[maybe_unused]] const ssize_t written = ::write(file_.get(), &now, sizeof now);
}

std::string Change::mark(const sdk::RuntimeCall& call) {
  return read_text(private_folder(call) + kMarkFile);
}

}  // namespace odh::kubernetes
