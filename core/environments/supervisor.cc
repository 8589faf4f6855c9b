#include "environments/supervisor.h"

#include <algorithm>

#include "base/channel.h"
#include "base/clock.h"
#include "base/pause.h"
#include "environments/agent.h"
#include "environments/busy.h"
#include "environments/clusters.h"
#include "environments/overview.h"
#include "environments/shell.h"
#include "environments/start_log.h"
#include "runs/listener.h"

namespace odh::environments {
namespace {

constexpr int kTickMs = 200, kRetryMs = 2000, kFilesMs = 10'000;

/// Calls `work` until stopped. What fails is tried again, and reported when someone asks.
void repeat(const std::stop_token& stop, const std::function<void()>& work) {
  while (!stop.stop_requested()) {
    int wait_ms = kTickMs;
    try {
      work();
    } catch (const std::exception&) {
      wait_ms = kRetryMs;
    }
    pause_for(wait_ms, stop);
  }
}

}  // namespace

/// When runtimes last reported a workload, by its name; under `all_on` for all in one place, and
/// under "" for all.
struct Supervisor::Changes {
  static std::string all_on(const std::string& node) { return "@" + node; }

  void add(const std::string& name) {
    constexpr std::size_t kMostNames = 10'000;
    const std::lock_guard lock(mutex);
    times[times.size() < kMostNames ? name : ""] = ++clock;
  }
  std::int64_t of(const Record& record) {
    const std::lock_guard lock(mutex);
    return std::max({times[record.name()], times[all_on(record.node + record.place)], times[""]});
  }

  std::mutex mutex;
  std::int64_t clock = 0;
  std::map<std::string, std::int64_t> times;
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
    const std::int64_t now = steady_ms(),
                       changes = owner_.changes_->of(site_ ? site_->record : record_);
    const bool lost = link_ && link_->is_over() && now > linked_at_ + kRetryMs;
    if (changes != seen_ || lost) {
      Context context = owner_.context_();
      context.progress.stop = stop;
      site_.emplace(context, record_);
      seen_ = -1;
      if (link_ && link_->is_over()) drop_link();
      publish();
      keep_link();
      seen_ = changes;
    }
    if (!link_) return;
    const Site& site = site_.value();
    if (site.record.is_away() ? site.away_git().has_news() : site.git().has_news()) {
      Shell(site).exchange_commits();
      publish();
    } else if (exchanged_.exchange(false) ||
               (now > published_at_ + kFilesMs && owner_.events_.has_listeners())) {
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
    if (!runs) return drop_link();
    const bool is_unprepared = needs_revival(site.record, *container);
    if (!link_ || link_->is_over() || started_ != container->started) {
      drop_link();
      // Its commands come before OpenCode, as they may install it.
      if (is_unprepared && is_agent_due(site)) plan_agent(site, true);
      started_ = container->started;
      make_link();
    }
    // Whoever is busy with it sets it up, or is followed by another look.
    if (!is_unprepared || revival_.joinable() || !busy_with(store_).empty()) return;
    revival_ = std::jthread([this, record = site.record](const std::stop_token& stop) {
      try {
        Site own(owner_.context_(), record);
        own.context.progress.stop = stop;
        revive(own);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the record has it.
      }
    });
  }

  void make_link() {
    const Site& site = site_.value();
    linked_at_ = steady_ms();
    link_ = std::make_shared<Link>(site, "", site.record.is_away());
    offer_ =
        runs::listen_for_channels(link_socket(site), std::bind_front(&Link::attach, link_.get()));
    const Live live{site.record, owner_.context_, [weak = std::weak_ptr(link_)] {
                      auto [ours, theirs] = socket_pair();
                      if (const auto link = weak.lock()) link->attach(std::move(theirs));
                      return std::move(ours);
                    }};
    for (const Companion& companion : owner_.companions_) company_.push_back(companion(live));
    if (!site.record.is_away()) return;
    company_.push_back(std::make_shared<std::jthread>([this, live](const std::stop_token& stop) {
      repeat(stop, [&] { follow_commits(live, stop); });
    }));
  }

  void drop_link() {
    revival_ = {};
    company_.clear();
    offer_.reset();
    link_.reset();
  }

  /// Of one that is away, whose refs only its helper sees.
  void follow_commits(const Live& live, const std::stop_token& stop) {
    constexpr int kWaitMs = 60'000;
    Site site = live.site();
    site.context.progress.stop = stop;
    Shell shell(site);
    if (site.record.made.value().is_adopted()) shell.send_branch();
    if (!site.away_git().wait_for_news(shell.for_git(), kWaitMs)) return;
    shell.exchange_commits();
    exchanged_ = true;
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
  std::string published_, started_;
  std::atomic<bool> exchanged_ = false;
  std::shared_ptr<Link> link_;
  std::shared_ptr<void> offer_;
  std::vector<std::shared_ptr<void>> company_;
  std::jthread revival_, thread_;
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
    const std::string summary = record.node + record.blocked_on + record.failure +
                                (record.made ? record.made->container : "");
    if (std::exchange(summaries_[record.id], summary) != summary) changes_->add(record.name());
    if (!keeper) keeper = std::make_unique<Keeper>(*this, record, context.folder());
    if (!record.made) continue;
    const Host place = context.host_of(record);
    if (!watchers_.contains(place))
      watchers_[place] = std::jthread([this, place](const std::stop_token& stop) {
        repeat(stop, [&] { watch(place, stop); });
      });
  }
  std::erase_if(watchers_, [&](const auto& it) {
    const auto is_there = [&](const Record& one) {
      return one.node == it.first.node && one.place == it.first.place;
    };
    return !(it.first.node + it.first.place).empty() && std::ranges::none_of(records, is_there);
  });
}

void Supervisor::watch(const Host& place, const std::stop_token& stop) {
  const Context now = context_();
  const std::string all = Changes::all_on(place.node + place.place);
  const std::shared_ptr<void> ended(nullptr, [&](void*) { changes_->add(all); });
  now.runtime(place, now.env)
      ->watch([&](const std::string& name) { changes_->add(name.empty() ? all : name); }, stop);
}

}  // namespace odh::environments
