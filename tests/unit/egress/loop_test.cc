#include "egress/loop.h"

#include <gtest/gtest.h>

#include <chrono>
#include <future>

#include "egress/crowd.h"

namespace odh::egress {
namespace {

/// Longer than a slice.
Task<> slow_step(Loop& loop) {
  co_await loop.yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

Task<> flood(Loop& loop, int name, std::vector<int>& steps) {
  for (;; steps.push_back(name)) co_await slow_step(loop);
}

Task<> count_turns(Loop& loop, int turns, const std::vector<int>& steps,
                   std::promise<std::vector<int>>& meanwhile) {
  while (turns-- > 0) co_await loop.yield();
  meanwhile.set_value(steps);
}

TEST(Loop, GivesOneOwnerOneSliceOfATurnHoweverManyTasksItHas) {
  Loop loop;
  Crowd tasks;
  std::vector<int> steps;
  std::promise<std::vector<int>> meanwhile;
  loop.enter_for(1, [&] {
    for (int name = 0; name < 4; ++name) tasks.add(flood(loop, name, steps));
    const Party another(2);
    tasks.add(count_turns(loop, 6, steps, meanwhile));
  });
  EXPECT_EQ(meanwhile.get_future().get(), (std::vector{0, 1, 2, 3, 0, 1}));
  loop.stop();
}

}  // namespace
}  // namespace odh::egress
