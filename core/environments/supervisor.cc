#include "environments/supervisor.h"

#include <algorithm>

#include <condition_variable>

#include "base/channel.h"
#include "base/clock.h"
#include "environments/busy.h"
#include "environments/overview.h"
#include "environments/shell.h"
#include "environments/start_log.h"
#include "runs/listener.h"

namespace odh::environments {
namespace {

constexpr int kTickMs = 200, kRetryMs = 2000, kFilesMs = 10'000;

/// Calls `work` until stopped. What fails is tried again, and reported when someone asks.
void repeat(const std::stop_token& stop, const std::function<void()>& work) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  for (std::condition_variable_any pause; !stop.stop_requested();) {
    int wait_ms = kTickMs;
    try {
      work();
    } catch (const std::exception&) {
      wait_ms = kRetryMs;
    }
    pause.wait_for(lock, stop, std::chrono::milliseconds(wait_ms), [] { return false; });
  }
}

}  // namespace

/// Counts what runtimes have reported, by workload; under "" for all.
struct Supervisor::Changes {
  void add(const std::string& name) {
    constexpr std::size_t kMostNames = 10'000;
    const std::lock_guard lock(mutex);
    ++counts[counts.size() < kMostNames ? name : ""];
  }
  std::int64_t of(const std::string& name) {
    const std::lock_guard lock(mutex);
    return counts[name] + counts[""];
  }

  std::mutex mutex;
  std::map<std::string, std::int64_t> counts;
};

class Supervisor::Keeper {
 public:
  Keeper(Supervisor& owner, Record record, const std::string& folder)
      : owner_(owner),
        record_(std::move(record)),
        store_(folder + "/" + record_.id),
        thread_([this](const std::stop_token& stop) { repeat(stop, [&] { tend(stop); }); }) {}

 private:
  void tend(const std::stop_token& stop) {
    follow_work();
    const std::int64_t now = steady_ms(), changes = owner_.changes_->of(record_.name());
    const bool lost = link_ && link_->is_over() && now > linked_at_ + kRetryMs;
    if (changes != seen_ || lost) {
      Context context = owner_.context_();
      context.progress.stop = stop;
      site_.emplace(context, record_);
      publish();
      keep_link();
      seen_ = changes;
    }
    if (!link_) return;
    if (site_.value().git().has_news()) {
      Shell(*site_).exchange_commits();
      publish();
    } else if (now > published_at_ + kFilesMs && owner_.events_.has_listeners()) {
      publish();
    }
  }

  void follow_work() {
    store::EventBus& events = owner_.events_;
    const StartLogTail::Lines lines = log_.take([&] { return events.has_listeners(); });
    if (!lines.text.empty()) {
      events.publish("progress", [&] {
        return Json::Object{{"id", record_.id}, {"text", lines.text}, {"at", lines.at}};
      });
    }
    // A page may have read of work that began and ended between two looks.
    const std::pair work{last_marked(store_), busy_with(store_)};
    if (std::exchange(work_, work) == work) return;
    published_.clear();
    seen_ = -1;
  }

  void keep_link() {
    const Site& site = site_.value();
    const auto container = site.record.made ? site.inspect() : std::nullopt;
    const bool runs =
        container && container->state == "running" && container->id == site.record.made->container;
    if (runs && link_ && !link_->is_over()) return;
    company_.clear();
    offer_.reset();
    link_.reset();
    if (!runs) return;
    linked_at_ = steady_ms();
    link_ = std::make_shared<Link>(site, "");
    offer_ =
        runs::listen_for_channels(link_socket(site), std::bind_front(&Link::attach, link_.get()));
    const Live live{site.record, owner_.context_, [weak = std::weak_ptr(link_)] {
                      auto [ours, theirs] = socket_pair();
                      if (const auto link = weak.lock()) link->attach(std::move(theirs));
                      return std::move(ours);
                    }};
    for (const Companion& companion : owner_.companions_) company_.push_back(companion(live));
  }

  void publish() {
    published_at_ = steady_ms();
    if (!owner_.events_.has_listeners()) return;
    Json now = describe(site_.value(), true);
    if (std::exchange(published_, now.dump()) != now.dump()) {
      owner_.events_.publish("environment", [&] { return now; });
    }
  }

  Supervisor& owner_;
  const Record record_;
  const std::string store_;
  StartLogTail log_{store_};
  std::pair<FileStamp, std::string> work_;
  std::optional<Site> site_;
  std::int64_t seen_ = -1, linked_at_ = 0, published_at_ = 0;
  std::string published_;
  std::shared_ptr<Link> link_;
  std::shared_ptr<void> offer_;
  std::vector<std::shared_ptr<void>> company_;
  std::jthread thread_;
};

Supervisor::Supervisor(std::function<Context()> context, store::EventBus& events,
                       Companions companions)
    : context_(std::move(context)),
      events_(events),
      companions_(std::move(companions)),
      changes_(std::make_unique<Changes>()),
      thread_([this](const std::stop_token& stop) { repeat(stop, [&] { look_around(); }); }) {}

Supervisor::~Supervisor() = default;

void Supervisor::look_around() {
  const Context context = context_();
  const std::vector<Record> records = context.registry().all();
  std::string members;
  for (const Project& it : context.registry().projects()) members += std::to_string(it.id) + " ";
  for (const Record& record : records) members += record.id;
  if (std::exchange(summaries_[""], members) != members)
    events_.publish("projects", [] { return Json::Object{}; });
  for (auto keeper = keepers_.begin(); keeper != keepers_.end();) {
    const std::string id = keeper++->first;
    if (std::ranges::count(records, id, &Record::id) != 0) continue;
    keepers_.erase(id);
    summaries_.erase(id);
    events_.publish("environment", [&] { return Json::Object{{"id", id}, {"state", "removed"}}; });
  }
  for (const Record& record : records) {
    std::unique_ptr<Keeper>& keeper = keepers_[record.id];
    const std::string summary =
        record.blocked_on + record.failure + (record.made ? record.made->container : "");
    if (std::exchange(summaries_[record.id], summary) != summary) changes_->add(record.name());
    if (!keeper) keeper = std::make_unique<Keeper>(*this, record, context.folder());
    if (!record.made || watchers_.contains(record.made->runtime)) continue;
    watchers_[record.made->runtime] =
        std::jthread([this, name = record.made->runtime](const std::stop_token& stop) {
          repeat(stop, [&] {
            const Context now = context_();
            const std::shared_ptr<void> ended(nullptr, [&](void*) { changes_->add(""); });
            now.runtime(name, now.env)->watch(std::bind_front(&Changes::add, changes_.get()), stop);
          });
        });
  }
}

}  // namespace odh::environments
