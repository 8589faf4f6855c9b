#include "machine.h"
#include "plugin_host/library.h"

#include <odh/types.hpp>

namespace odh::plugin_host::testing {
namespace {

using OldHost = Machine;

TEST_F(OldHost, ThatLacksAServiceGetsAnErrorFromANewPlugin) {
  const odh_plugin* plugin = load_library(bytes_of("wrapped"));
  const odh_host old{sizeof old, 0, nullptr,
                     [](const odh_host*, odh_str) -> const void* { return nullptr; }};
  odh_instance* instance = nullptr;
  sdk::Collector<std::string> error;
  EXPECT_NE(plugin->create(&old, sdk::borrow("{}"), &instance, error.sink()), ODH_OK);
  EXPECT_THAT(error.take(), ::testing::HasSubstr("lacks odh.locations/1"));
}

}  // namespace
}  // namespace odh::plugin_host::testing
