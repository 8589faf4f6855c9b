if(NOT LINUX)
  return()
endif()

odh_layer(environments USES agents inside review runs)
add_dependencies(odh_environments odh-inside)
