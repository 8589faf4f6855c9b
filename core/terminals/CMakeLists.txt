if(NOT LINUX)
  return()
endif()

odh_layer(terminals USES environments gateway ports)
