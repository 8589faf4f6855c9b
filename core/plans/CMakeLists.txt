if(NOT LINUX)
  return()
endif()

odh_layer(plans USES compose features)
