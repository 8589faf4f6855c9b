if(NOT LINUX)
  return()
endif()

odh_layer(features USES devcontainer resolve)
