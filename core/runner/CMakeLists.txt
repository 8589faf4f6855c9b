odh_layer(runner USES protocol shim)

add_executable(odh main.cc)
target_link_libraries(odh PRIVATE odh_runner)
set_target_properties(odh PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_BIN_DIR})
odh_link_static(odh)

add_executable(odh-shell shell/main.cc)
target_link_libraries(odh-shell PRIVATE odh_runner)
set_target_properties(odh-shell PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR}/shell)
if(NOT WIN32)
  set_target_properties(odh-shell PROPERTIES OUTPUT_NAME bash)
endif()
odh_link_static(odh-shell)
