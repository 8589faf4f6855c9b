add_compile_definitions(ODH_VERSION="${PROJECT_VERSION}")

if(LINUX)
  include(Namespaces.cmake)
else()
  foreach(name native bubblewrap)
    odh_add_plugin(${name} SOURCES common/portable/linux_only.cc)
    target_compile_definitions(plugin_${name} PRIVATE ODH_BACKEND="${name}")
  endforeach()
endif()

add_library(odh_sandbox_wrappers STATIC common/tool.cc common/settings_text.cc)
target_include_directories(odh_sandbox_wrappers PUBLIC .)
target_link_libraries(odh_sandbox_wrappers PUBLIC odh_plugin_json)
foreach(name srt fence nono)
  odh_add_plugin(${name} SOURCES ${name}/plugin.cc LIBS odh_sandbox_wrappers)
endforeach()

add_library(odh_sandbox_foreign STATIC seatbelt/profile.cc srt-win/plan.cc
                                       srt-win/installation.cc)
if(WIN32)
  target_sources(odh_sandbox_foreign PRIVATE srt-win/windows/decoy.cc)
endif()
target_link_libraries(odh_sandbox_foreign PUBLIC odh_sandbox_wrappers)
foreach(name seatbelt srt-win)
  odh_add_plugin(${name} SOURCES ${name}/plugin.cc LIBS odh_sandbox_foreign)
endforeach()

if(ODH_TESTS)
  odh_sources(tests ${PROJECT_SOURCE_DIR}/tests/unit/sandbox_plugins)
  add_executable(sandbox_plugins_test ${tests})
  target_compile_options(sandbox_plugins_test PRIVATE -O0)
  target_link_libraries(sandbox_plugins_test PRIVATE $<TARGET_NAME_IF_EXISTS:odh_sandbox_common>
                                                     odh_sandbox_foreign
                                                     GTest::gmock GTest::gtest_main)
  add_test(NAME unit.sandbox_plugins COMMAND sandbox_plugins_test)
endif()
