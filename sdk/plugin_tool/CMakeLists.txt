odh_layer(plugin_tool USES approvals base cli config http plugin_host)
target_link_libraries(odh_plugin_tool PUBLIC $<TARGET_NAME_IF_EXISTS:odh_runtimes>)
target_include_directories(odh_plugin_tool PUBLIC ..)

add_executable(odh-plugin main.cc)
target_link_libraries(odh-plugin PRIVATE odh_plugin_tool)
set_target_properties(odh-plugin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_BIN_DIR})
add_dependencies(odh-plugin odh-inspect)
