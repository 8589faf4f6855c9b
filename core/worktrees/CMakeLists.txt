if(NOT LINUX)
  return()
endif()

odh_layer(worktrees USES environments)
