# What an install has besides the programs: the second name, completions and man pages.
if(WIN32)
  return()
endif()

# odh_alias(FILE NAME): makes NAME a link to FILE, beside it.
function(odh_alias file name)
  cmake_path(GET file FILENAME target)
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${target} ${folder}/${name} SYMBOLIC)
endfunction()

odh_alias(${ODH_BIN_DIR}/odh opendevhub)

set(share ${PROJECT_BINARY_DIR}/share)
configure_file(completions/odh.bash ${share}/bash-completion/completions/odh COPYONLY)
configure_file(completions/odh.fish ${share}/fish/vendor_completions.d/odh.fish COPYONLY)
configure_file(completions/odh.zsh ${share}/zsh/site-functions/_odh COPYONLY)
foreach(name opendevhub odh-plugin)
  odh_alias(${share}/bash-completion/completions/odh ${name})
  odh_alias(${share}/fish/vendor_completions.d/odh.fish ${name}.fish)
endforeach()

# The programs write most of their pages, and a cross build cannot run them.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
function(odh_man_page name program)
  set(page ${share}/man/man1/${name}.1)
  add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}> -DVERSION=${PROJECT_VERSION}
            -DPAGE=${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/man/WritePage.cmake
    DEPENDS ${program} man/${name}.1.in man/WritePage.cmake
    VERBATIM)
  add_custom_target(man-${name} ALL DEPENDS ${page})
endfunction()
odh_man_page(odh odh-core)
odh_man_page(odh-plugin odh-plugin)
odh_alias(${share}/man/man1/odh.1 opendevhub.1)
