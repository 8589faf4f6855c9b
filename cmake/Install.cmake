# The build folder mirrors an install, and odh finds its parts relative to the running program.
# So the layout is fixed, and an install can be moved.

set(file_mode OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
set(program_mode ${file_mode} OWNER_EXECUTE GROUP_EXECUTE WORLD_EXECUTE)
# odh refuses plugins in a folder that others can write, so the umask must not decide.
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${program_mode})
set(built ${PROJECT_BINARY_DIR})

# Folders that are odh's alone. Installing a folder sets its mode.
install(DIRECTORY ${built}/libexec/odh DESTINATION libexec FILE_PERMISSIONS ${program_mode}
        PATTERN *.cjs PERMISSIONS ${file_mode})
install(DIRECTORY ${built}/lib/odh DESTINATION lib)
install(DIRECTORY ${built}/lib/cmake/odh-plugin DESTINATION lib/cmake)
install(DIRECTORY ${built}/share/odh DESTINATION share)
install(DIRECTORY sdk/include/odh DESTINATION include)
install(FILES config/odh.example.ini config/odh.example.json config/odh.schema.json
              config/kubernetes-role.yaml
        DESTINATION share/odh)
install(FILES LICENSE README.md DESTINATION share/doc/odh)
install(DIRECTORY docs DESTINATION share/doc/odh)

# odh_install_built(FOLDER NAME...): for a folder that other programs use too.
function(odh_install_built folder)
  list(TRANSFORM ARGN PREPEND ${built}/${folder}/)
  install(FILES ${ARGN} DESTINATION ${folder})
endfunction()

install(PROGRAMS $<TARGET_FILE:odh> $<TARGET_FILE:odh-plugin> DESTINATION bin)
odh_install_built(lib/pkgconfig odh-plugin.pc)
if(WIN32)
  # A link takes special rights there.
  install(PROGRAMS $<TARGET_FILE:odh> DESTINATION bin RENAME opendevhub.exe)
  return()
endif()
odh_install_built(bin opendevhub)
odh_install_built(share/bash-completion/completions odh opendevhub odh-plugin)
odh_install_built(share/fish/vendor_completions.d odh.fish opendevhub.fish odh-plugin.fish)
odh_install_built(share/zsh/site-functions _odh)
if(TARGET man-odh)
  odh_install_built(share/man/man1 odh.1 opendevhub.1 odh-plugin.1)
endif()

if(LINUX)
  include(packaging/Packages.cmake)
endif()
