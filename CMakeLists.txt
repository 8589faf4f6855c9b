cmake_minimum_required(VERSION 3.25)
project(odh VERSION 0.1.0 LANGUAGES C CXX)

option(ODH_TESTS "Build the tests" ON)
set(ODH_SANITIZE "" CACHE STRING "For scripts/sanitize: address or thread")

include(cmake/Toolchain.cmake)
if(ODH_SANITIZE)
  include(cmake/Sanitizers.cmake)
endif()
include(cmake/Layers.cmake)

find_package(Threads REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
if(ODH_TESTS)
  enable_testing()
  find_package(GTest CONFIG REQUIRED)
endif()

odh_add_folders(sdk core/* plugins/* web packaging)
if(ODH_TESTS)
  odh_add_folders(tests/*)
endif()

include(cmake/CheckLayers.cmake)
include(cmake/Install.cmake)
