// Makes a plugin of a class:
//
//   struct Mine {
//     static constexpr std::string_view name = "mine", version = "1.0", description = "...";
//     Mine(odh::sdk::Host host, std::string_view config_json);
//     // and the members that each interface asks for
//   };
//   ODH_PLUGIN(Mine, odh::sdk::SandboxInterface)
//
// An exception from any member becomes a failure with its message.
#pragma once

#include <memory>

#include "host.hpp"
#include "plugin.h"

namespace odh::sdk {

template <class Plugin>
Plugin& from_instance(odh_instance* instance) {
  return *reinterpret_cast<Plugin*>(instance);
}

/// Each of `Interfaces` has a static `id` and a static `table`.
template <class Plugin, template <class> class... Interfaces>
struct Exported {
  static int32_t create(const odh_host* host, odh_str config, odh_instance** instance,
                        const odh_sink* error) noexcept {
    return to_status(error, [&] {
      auto plugin = std::make_unique<Plugin>(Host(host), view(config));
      *instance = reinterpret_cast<odh_instance*>(plugin.release());
    });
  }

  static void destroy(odh_instance* instance) noexcept { delete &from_instance<Plugin>(instance); }

  static const void* query(odh_str id) noexcept {
    const void* table = nullptr;
    ((table = view(id) == Interfaces<Plugin>::id ? &Interfaces<Plugin>::table : table), ...);
    return table;
  }

  static constexpr odh_plugin descriptor{
      .struct_size = sizeof(odh_plugin),
      .abi_major = ODH_ABI_MAJOR,
      .abi_minor = ODH_ABI_MINOR,
      .reserved = 0,
      .name = borrow(Plugin::name),
      .version = borrow(Plugin::version),
      .description = borrow(Plugin::description),
      .create = create,
      .destroy = destroy,
      .query = query,
  };
};

}  // namespace odh::sdk

/// Defines the entry function, for a class and the interfaces that it implements.
#define ODH_PLUGIN(...)                                  \
  extern "C" const odh_plugin* odh_plugin_entry_v1() {   \
    return &odh::sdk::Exported<__VA_ARGS__>::descriptor; \
  }
