if(NOT LINUX)
  return()
endif()

odh_layer(gateway USES access egress http)
