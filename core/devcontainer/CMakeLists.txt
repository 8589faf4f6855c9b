if(NOT LINUX)
  return()
endif()

odh_layer(devcontainer USES base LIBS odh_sdk)
