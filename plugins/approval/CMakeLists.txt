find_package(OpenSSL REQUIRED)

add_compile_definitions(ODH_VERSION="${PROJECT_VERSION}")

add_library(odh_approval_common STATIC common/json_object.cc)
target_include_directories(odh_approval_common PUBLIC .)
target_link_libraries(odh_approval_common PUBLIC odh_sdk Boost::headers)

odh_add_plugin(manual SOURCES manual/plugin.cc LIBS odh_approval_common)
odh_add_plugin(rules SOURCES rules/plugin.cc LIBS odh_approval_common)
odh_add_plugin(webhook SOURCES webhook/plugin.cc webhook/http_post.cc
               LIBS odh_approval_common OpenSSL::SSL Threads::Threads)
