find_package(OpenSSL REQUIRED)

add_compile_definitions(ODH_VERSION="${PROJECT_VERSION}")
include_directories(.)

odh_add_plugin(manual SOURCES manual/plugin.cc LIBS odh_plugin_json)
odh_add_plugin(rules SOURCES rules/plugin.cc LIBS odh_plugin_json)
odh_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/webhook)
odh_add_plugin(webhook SOURCES ${sources} LIBS odh_plugin_json OpenSSL::SSL Threads::Threads)
# Those parts do not compile with OpenSSL 4.
target_compile_definitions(plugin_webhook PRIVATE BOOST_ASIO_NO_DEPRECATED)
