odh_layer(shim USES protocol)

add_executable(odh-shim main.cc)
target_link_libraries(odh-shim PRIVATE odh_shim)
set_target_properties(odh-shim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
odh_link_static(odh-shim)
