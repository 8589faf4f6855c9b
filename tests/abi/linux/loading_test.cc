#include "machine.h"

namespace odh::plugin_host::testing {
namespace {

using Loading = Machine;

std::size_t loaded_libraries() {
  return std::ranges::count_if(list_folder("/proc/self/fd"), [](const FolderEntry& entry) {
    return read_link("/proc/self/fd/" + entry.name).value_or("").starts_with("/memfd:");
  });
}

TEST_F(Loading, TakesOnlyWhatItNeedsAndInspectsOnce) {
  for (const char* name : {"low", "top", "sample"}) add(name);
  const std::size_t before = loaded_libraries();
  EXPECT_EQ(choice({"auto"}), "top");
  EXPECT_EQ(Host(locations, install).select_sandbox(config, {"auto"}, env)->name(), "top");
  EXPECT_EQ(loaded_libraries(), before + 1);
  EXPECT_EQ(inspections(), 3);
}

}  // namespace
}  // namespace odh::plugin_host::testing
