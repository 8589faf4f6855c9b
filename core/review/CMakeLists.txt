if(NOT LINUX)
  return()
endif()

odh_layer(review USES plans approvals)
