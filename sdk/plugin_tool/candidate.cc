#include "plugin_tool/candidate.h"

#include "base/files.h"
#include "plugin_host/library.h"
#include "plugin_tool/check.h"

namespace odh::plugin_tool {

Candidate Candidate::read(const std::string& path) {
  auto bytes = read_file(path, 256 << 20);
  expect(bytes.has_value(), path + " does not exist. `odh-plugin build DIR` makes DIR/build/NAME" +
                                plugin_host::kPluginSuffix + ".");
  plugin_host::Inspection about = plugin_host::inspect_in_child(*bytes, Install::current());
  return {std::move(*bytes), std::move(about)};
}

}  // namespace odh::plugin_tool
