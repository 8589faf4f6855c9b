# The folders of core/, lowest first. Each may include and link only those before it.
set(ODH_LAYERS
    base
    policy
    # Adapters
    index http store config plugin_host runtimes service
    # Rules
    protocol access egress approvals resolve
    # A checkout's container
    checkouts devcontainer features fetch compose plans review
    # Use cases
    shim guard runs agents setup inside nodes environments worktrees hosted ports gateway terminals
    tasks
    # What people and browsers call
    runner api cli)

# odh_layers_above(VARIABLE LAYER)
function(odh_layers_above variable layer)
  list(FIND ODH_LAYERS ${layer} place)
  if(place EQUAL -1)
    message(FATAL_ERROR "core/${layer} has no place among the layers. "
                        "Add it to cmake/LayerOrder.cmake.")
  endif()
  list(SUBLIST ODH_LAYERS ${place} -1 above)
  list(POP_FRONT above)
  set(${variable} ${above} PARENT_SCOPE)
endfunction()
