if(NOT LINUX)
  return()
endif()

odh_layer(ports USES access egress environments http)
