odh_layer(plugin_host USES base config LIBS odh_sdk ${CMAKE_DL_LIBS})
target_compile_definitions(odh_plugin_host PRIVATE BOOST_DLL_USE_STD_FS)

add_executable(odh-inspect main.cc)
target_link_libraries(odh-inspect PRIVATE odh_plugin_host)
set_target_properties(odh-inspect PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
