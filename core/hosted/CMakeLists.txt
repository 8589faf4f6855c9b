if(NOT LINUX)
  return()
endif()

odh_layer(hosted USES environments egress)
