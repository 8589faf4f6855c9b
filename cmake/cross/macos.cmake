# Toolchain file of scripts/cross-build: zig, which brings the headers and library stubs of macOS.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

set(CMAKE_C_COMPILER ${ODH_CROSS_ROOT}/tools/cc)
set(CMAKE_CXX_COMPILER ${ODH_CROSS_ROOT}/tools/c++)
set(CMAKE_AR ${ODH_CROSS_ROOT}/tools/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${ODH_CROSS_ROOT}/tools/ranlib CACHE FILEPATH "")
# CMake insists on one, and uses it only for shared libraries, of which odh builds none.
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
foreach(language C CXX)
  set(CMAKE_${language}_LINKER_LAUNCHER ${CMAKE_CURRENT_LIST_DIR}/zig-link.sh)
endforeach()
