find_package(CLI11 CONFIG REQUIRED)

odh_layer(cli
  USES
    agents
    api
    approvals
    base
    config
    plugin_host
    runs
    service
    setup
  LIBS CLI11::CLI11)

add_executable(odh-core main.cc)
target_link_libraries(odh-core PRIVATE odh_cli)
set_target_properties(odh-core PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
add_dependencies(odh-core odh-inspect)
