#include "environments/supervisor.h"

#include <algorithm>

#include "environments/keeper.h"
#include "environments/repeat.h"
#include "store/doorbell.h"

namespace odh::environments {
namespace {

/// A runtime whose reports end is not asked again at once.
constexpr int kWatchPauseMs = 200;

}  // namespace

Supervisor::Supervisor(std::function<Context()> context, store::EventBus& events,
                       Companions companions)
    : context_(std::move(context)),
      events_(events),
      companions_(std::move(companions)),
      reports_(std::make_unique<Reports>()),
      thread_([this](const std::stop_token& stop) {
        std::optional<store::Doorbell> doorbell;
        repeat(0, stop, [&] {
          const Context context = context_();
          if (!doorbell) doorbell.emplace(context.database);
          look_around(context);
          doorbell->wait(stop);
        });
      }) {}

Supervisor::~Supervisor() = default;

void Supervisor::look_around(const Context& context) {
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
    if (std::exchange(summaries_[record.id], summary) != summary) reports_->add(record.name());
    if (!keeper)
      keeper = std::make_unique<Keeper>(Keeper::Means{context_, events_, companions_, *reports_},
                                        record, context.folder());
    if (!record.made) continue;
    const Host place = context.host_of(record);
    if (!watchers_.contains(place))
      watchers_[place] = std::jthread([this, place](const std::stop_token& stop) {
        repeat(kWatchPauseMs, stop, [&] { watch(place, stop); });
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
  const std::string all = Reports::all_on(place.node + place.place);
  const std::shared_ptr<void> ended(nullptr, [&](void*) { reports_->add(all); });
  now.runtime(place, now.env)
      ->watch([&](const std::string& name) { reports_->add(name.empty() ? all : name); }, stop);
}

}  // namespace odh::environments
