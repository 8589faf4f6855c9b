if(NOT LINUX)
  return()
endif()

add_compile_definitions(ODH_VERSION="${PROJECT_VERSION}")

# `common` reads requests, and `engine` serves them through the Docker API and its clients.
file(GLOB shared CONFIGURE_DEPENDS common/*.cc engine/*.cc)
add_library(odh_runtime_plugins STATIC ${shared} compose/model.cc)
target_include_directories(odh_runtime_plugins PUBLIC .)
target_link_libraries(odh_runtime_plugins PUBLIC odh_plugin_json Threads::Threads)

odh_add_plugin(docker SOURCES docker/plugin.cc LIBS odh_runtime_plugins)
odh_add_plugin(podman SOURCES podman/plugin.cc podman/service.cc podman/user_ids.cc
                      LIBS odh_runtime_plugins)
odh_add_plugin(compose SOURCES compose/plugin.cc compose/dockerfiles.cc LIBS odh_runtime_plugins)
add_subdirectory(kubernetes)

odh_sources(tests ${PROJECT_SOURCE_DIR}/tests/unit/runtime_plugins)
if(ODH_TESTS AND tests)
  add_executable(runtime_plugins_test ${tests})
  target_compile_options(runtime_plugins_test PRIVATE -O0)
  target_link_libraries(runtime_plugins_test PRIVATE odh_runtime_plugins odh_kubernetes
                                                     GTest::gmock GTest::gtest_main)
  add_test(NAME unit.runtime_plugins COMMAND runtime_plugins_test)
endif()
