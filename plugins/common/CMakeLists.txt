add_library(odh_plugin_json STATIC json_object.cc)
target_include_directories(odh_plugin_json PUBLIC ..)
target_link_libraries(odh_plugin_json PUBLIC odh_sdk Boost::headers)
