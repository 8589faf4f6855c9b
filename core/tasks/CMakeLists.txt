if(NOT LINUX)
  return()
endif()

odh_layer(tasks USES hosted nodes worktrees)
