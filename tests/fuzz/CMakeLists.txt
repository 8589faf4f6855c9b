if(NOT LINUX)
  return()
endif()

option(ODH_FUZZ "Build odh-fuzz with libFuzzer, in place of the test that replays its inputs" OFF)
file(GLOB formats CONFIGURE_DEPENDS formats/*.cc)

# The core and the plugins each hold a copy of Boost.JSON.
add_link_options(LINKER:--allow-multiple-definition)

if(ODH_FUZZ)
  include(Instrumented.cmake)
  return()
endif()

add_executable(fuzz_test replay.cc ${formats})
target_compile_options(fuzz_test PRIVATE -O0)
target_compile_definitions(fuzz_test PRIVATE INPUTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
target_include_directories(fuzz_test PRIVATE .)
target_link_libraries(fuzz_test PRIVATE odh_plugin_tool odh_fetch odh_kubernetes GTest::gtest_main)
add_test(NAME fuzz.replay COMMAND fuzz_test)
set_tests_properties(fuzz.replay PROPERTIES ENVIRONMENT_MODIFICATION
                     ASAN_OPTIONS=path_list_append:detect_odr_violation=0)
