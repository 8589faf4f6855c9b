#include "environments/keeper.h"

#include "base/channel.h"
#include "base/clock.h"
#include "environments/agent.h"
#include "environments/busy.h"
#include "environments/clusters.h"
#include "environments/overview.h"
#include "environments/repeat.h"
#include "environments/shell.h"
#include "runs/listener.h"

namespace odh::environments {
namespace {

constexpr int kTickMs = 200, kFilesMs = 10'000;

}  // namespace

Keeper::Keeper(Means means, Record record, const std::string& folder)
    : means_(means),
      record_(std::move(record)),
      store_(folder + "/" + record_.id),
      thread_([this](const std::stop_token& stop) { repeat(kTickMs, stop, [&] { tend(stop); }); }) {
}

void Keeper::tend(const std::stop_token& stop) {
  follow_work();
  const std::int64_t now = steady_ms(),
                     changes = means_.reports.of(site_ ? site_->record : record_);
  const bool lost = link_ && link_->is_over() && now > linked_at_ + kRetryMs;
  if (changes != seen_ || lost) {
    Context context = means_.context();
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
             (now > published_at_ + kFilesMs && means_.events.has_listeners())) {
    publish();
  }
}

void Keeper::follow_work() {
  store::EventBus& events = means_.events;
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

void Keeper::keep_link() {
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
      Site own(means_.context(), record);
      own.context.progress.stop = stop;
      revive(own);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the record has it.
    }
  });
}

void Keeper::make_link() {
  const Site& site = site_.value();
  linked_at_ = steady_ms();
  link_ = std::make_shared<Link>(site, "", site.record.is_away());
  offer_ =
      runs::listen_for_channels(link_socket(site), std::bind_front(&Link::attach, link_.get()));
  const Live live{site.record, means_.context, [weak = std::weak_ptr(link_)] {
                    auto [ours, theirs] = socket_pair();
                    if (const auto link = weak.lock()) link->attach(std::move(theirs));
                    return std::move(ours);
                  }};
  for (const Companion& companion : means_.companions) company_.push_back(companion(live));
  if (!site.record.is_away()) return;
  company_.push_back(std::make_shared<std::jthread>([this, live](const std::stop_token& stop) {
    repeat(kTickMs, stop, [&] { follow_commits(live, stop); });
  }));
}

void Keeper::drop_link() {
  revival_ = {};
  company_.clear();
  offer_.reset();
  link_.reset();
}

/// Of one that is away, whose refs only its helper sees.
void Keeper::follow_commits(const Live& live, const std::stop_token& stop) {
  constexpr int kWaitMs = 60'000;
  Site site = live.site();
  site.context.progress.stop = stop;
  Shell shell(site);
  if (site.record.made.value().is_adopted()) shell.send_branch();
  if (!site.away_git().wait_for_news(shell.for_git(), kWaitMs)) return;
  shell.exchange_commits();
  exchanged_ = true;
}

void Keeper::publish() {
  published_at_ = steady_ms();
  if (!means_.events.has_listeners()) return;
  Json now = describe(site_.value(), true);
  if (std::exchange(published_, now.dump()) != now.dump()) {
    means_.events.publish("environment", [&] { return now; });
  }
}

}  // namespace odh::environments
