odh_layer(api USES access approvals http store)
if(LINUX)
  target_link_libraries(odh_api PUBLIC odh_environments odh_hosted odh_nodes odh_ports odh_tasks odh_terminals odh_worktrees)
endif()
configure_file(${PROJECT_SOURCE_DIR}/docs/openapi.json ${PROJECT_BINARY_DIR}/share/odh/openapi.json
               COPYONLY)
