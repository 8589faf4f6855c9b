#include "terminals/terminals.h"

#include <thread>

#include "base/clock.h"
#include "base/random.h"
#include "environments/shell.h"
#include "terminals/viewer.h"

namespace odh::terminals {

environments::Companion Terminals::companion() {
  return [this](const environments::Live& live) {
    const auto kept = std::make_shared<environments::Live>(live);
    const std::lock_guard lock(mutex_);
    std::erase_if(lives_, [](const auto& it) { return it.second.expired(); });
    lives_[live.record.id] = kept;
    return kept;
  };
}

/// The link to a container comes a moment after its start.
Fd Terminals::connect(const environments::Site& site) {
  constexpr int kPatienceMs = 10'000, kPauseMs = 50;
  const std::int64_t deadline = steady_ms() + kPatienceMs;
  const std::stop_token& stop = site.context.progress.stop;
  for (bool first = true; steady_ms() < deadline && !stop.stop_requested(); first = false) {
    std::unique_lock lock(mutex_);
    const auto live = lives_[site.record.id].lock();
    lock.unlock();
    Fd stream = live ? live->open() : Fd();
    if (stream && inside::is_ready(stream.get(), stop)) return stream;
    if (first) environments::require_running(site);
    std::this_thread::sleep_for(std::chrono::milliseconds(kPauseMs));
  }
  throw Error("odh's helper in the container does not answer. See `odh logs`, or rebuild.");
}

Json Terminals::open(const environments::Site& site, inside::Resize size) {
  inside::Start start = environments::Shell(site).command({inside::kHelper, "shell"});
  start.terminal = true;
  start.size = size;
  start.env.insert(start.env.begin(), {"TERM=xterm-256color", "COLORTERM=truecolor"});
  Fd stream = connect(site);

  const std::string& environment = site.record.id;
  Json made;
  loop_.enter_for(environment, [&] {
    if (running_in(environment).size() >= kMostPerEnvironment) {
      throw Error("the environment has " + std::to_string(kMostPerEnvironment) +
                  " terminals already. Close one.");
    }
    Entry& entry =
        entries_.emplace_back(Entry{environment, to_hex(random_bytes(8)), unix_time_ms()});
    entry.terminal = std::make_shared<Terminal>(loop_, std::move(stream), start, [this, &entry] {
      entry.ended_at = steady_ms();
      announce(entry.environment);
    });
    made = entry.describe();
    announce(environment);
  });
  return made;
}

Json::Array Terminals::list(const std::string& environment) {
  Json::Array all;
  loop_.enter([&] { all = running_in(environment); });
  return all;
}

bool Terminals::close(const std::string& environment, const std::string& id) {
  bool found = false;
  loop_.enter([&] {
    const auto terminal = find(environment, id);
    found = terminal != nullptr;
    if (found) terminal->hang_up();
  });
  return found;
}

Terminals::Attach Terminals::attacher(const std::string& environment, const std::string& id,
                                      const std::string& token) {
  bool found = false;
  loop_.enter([&] { found = find(environment, id) != nullptr; });
  if (!found) return {};
  return [this, environment, id, token](Fd socket, std::string head) {
    loop_.enter_for(environment, [&] {
      if (const auto terminal = find(environment, id)) {
        visits_.add(token, view(loop_, terminal, std::move(socket), std::move(head)));
      }
    });
  };
}

/// One that has ended stays a moment, so that a page can still learn why its shell did not start.
std::vector<const Terminals::Entry*> Terminals::entries_of(const std::string& environment) {
  constexpr int kAfterlifeMs = 10'000;
  entries_.remove_if([](const Entry& it) {
    return !it.terminal || (it.terminal->status() && steady_ms() - it.ended_at > kAfterlifeMs);
  });
  std::vector<const Entry*> found;
  for (const Entry& entry : entries_) {
    if (entry.environment == environment) found.push_back(&entry);
  }
  return found;
}

Json::Array Terminals::running_in(const std::string& environment) {
  Json::Array all;
  for (const Entry* entry : entries_of(environment)) {
    if (!entry->terminal->status()) all.push_back(entry->describe());
  }
  return all;
}

std::shared_ptr<Terminal> Terminals::find(const std::string& environment, const std::string& id) {
  for (const Entry* entry : entries_of(environment)) {
    if (entry->id == id) return entry->terminal;
  }
  return nullptr;
}

void Terminals::announce(const std::string& environment) {
  events_.publish("terminals", [&] { return Json::Object{{"id", environment}}; });
}

}  // namespace odh::terminals
