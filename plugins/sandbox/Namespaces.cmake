# The backends that make Linux namespaces.

add_library(odh_sandbox_common STATIC common/diagnosis.cc common/mount_plan.cc common/trial.cc)
target_include_directories(odh_sandbox_common PUBLIC .)
target_link_libraries(odh_sandbox_common PUBLIC odh_sdk)

odh_add_plugin(native SOURCES native/plugin.cc LIBS odh_sandbox_common)
odh_add_plugin(bubblewrap SOURCES bubblewrap/plugin.cc bubblewrap/command_line.cc
               LIBS odh_sandbox_common)

add_executable(odh-native native/launcher/failure.cc native/launcher/file_tree.cc
                          native/launcher/launch.cc)
target_include_directories(odh-native PRIVATE .)
set_target_properties(odh-native PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR}
                                            POSITION_INDEPENDENT_CODE OFF)
odh_link_static(odh-native)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT ODH_SANITIZE)
  target_sources(odh-native PRIVATE native/launcher/system_x86_64.cc)
  target_compile_options(odh-native PRIVATE -O2 -ffreestanding -fno-exceptions -fno-stack-protector)
  target_link_options(odh-native PRIVATE -nostdlib)
else()
  target_sources(odh-native PRIVATE native/launcher/system_libc.cc)
endif()
add_dependencies(plugin_native odh-native)

configure_file(${PROJECT_SOURCE_DIR}/config/apparmor/odh
               ${PROJECT_BINARY_DIR}/share/odh/apparmor/odh COPYONLY)
