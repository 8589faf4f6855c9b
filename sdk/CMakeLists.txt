add_library(odh_sdk INTERFACE)
target_include_directories(odh_sdk INTERFACE include)

include(cmake/OdhPlugin.cmake)
