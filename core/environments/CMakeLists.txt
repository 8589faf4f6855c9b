if(NOT LINUX)
  return()
endif()

odh_layer(environments USES agents inside nodes review runs)
add_dependencies(odh_environments odh-inside)
