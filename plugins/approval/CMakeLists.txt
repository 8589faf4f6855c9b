find_package(OpenSSL REQUIRED)

add_compile_definitions(ODH_VERSION="${PROJECT_VERSION}")
include_directories(.)

odh_add_plugin(manual SOURCES manual/plugin.cc LIBS odh_plugin_json)
odh_add_plugin(rules SOURCES rules/plugin.cc LIBS odh_plugin_json)
odh_add_plugin(webhook SOURCES webhook/plugin.cc webhook/http_post.cc
               LIBS odh_plugin_json OpenSSL::SSL Threads::Threads)
