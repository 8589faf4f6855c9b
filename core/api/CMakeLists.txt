odh_layer(api USES access approvals http store)
if(LINUX)
  target_link_libraries(odh_api PUBLIC odh_environments)
endif()
