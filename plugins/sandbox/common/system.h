#pragma once

namespace odh::sandbox {

#if defined(_WIN32)
inline constexpr bool kOnWindows = true, kOnMacOs = false;
#elif defined(__APPLE__)
inline constexpr bool kOnWindows = false, kOnMacOs = true;
#else
inline constexpr bool kOnWindows = false, kOnMacOs = false;
#endif

}  // namespace odh::sandbox
