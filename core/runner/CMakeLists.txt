odh_layer(runner USES protocol shim)

add_executable(odh main.cc)
target_link_libraries(odh PRIVATE odh_runner)
set_target_properties(odh PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_BIN_DIR})
odh_link_static(odh)
