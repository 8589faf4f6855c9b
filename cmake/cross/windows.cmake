# Toolchain file of scripts/cross-build: MinGW, with Wine to run what it builds.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR ${ODH_CROSS_ROOT}/tools/wine)
# The `collect2` there is lld, which links a hundred times faster. This GCC ignores -fuse-ld=lld,
# and any `ld` but its own.
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-B${ODH_CROSS_ROOT}/tools -fno-use-linker-plugin")
endforeach()
