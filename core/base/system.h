#pragma once

#include <cstdint>

namespace odh {

enum class System : std::uint8_t { gnu_linux, macos, windows };

/// The system that this build is for. Rules that differ take a System, so that each can be tested
/// anywhere. Calls that differ live in the per-system folders of `base`.
#if defined(_WIN32)
inline constexpr System kSystem = System::windows;
#elif defined(__APPLE__)
inline constexpr System kSystem = System::macos;
#else
inline constexpr System kSystem = System::gnu_linux;
#endif

}  // namespace odh
