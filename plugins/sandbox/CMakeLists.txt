add_compile_definitions(ODH_VERSION="${PROJECT_VERSION}")

add_library(odh_sandbox_common STATIC common/diagnosis.cc common/mount_plan.cc common/trial.cc)
target_include_directories(odh_sandbox_common PUBLIC .)
target_link_libraries(odh_sandbox_common PUBLIC odh_sdk)

odh_add_plugin(native SOURCES native/plugin.cc LIBS odh_sandbox_common)
odh_add_plugin(bubblewrap SOURCES bubblewrap/plugin.cc bubblewrap/command_line.cc
               LIBS odh_sandbox_common)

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

if(LINUX)
  include(native/Launcher.cmake)
endif()

if(ODH_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/unit/sandbox_plugins/*.cc)
  add_executable(sandbox_plugins_test ${tests})
  target_compile_options(sandbox_plugins_test PRIVATE -O0)
  target_link_libraries(sandbox_plugins_test PRIVATE odh_sandbox_common odh_sandbox_foreign
                                                     GTest::gmock GTest::gtest_main)
  add_test(NAME unit.sandbox_plugins COMMAND sandbox_plugins_test)
endif()
