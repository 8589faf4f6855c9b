# The build folder mirrors an install, and odh finds its parts relative to the running program.
# So the layout is fixed, and an install can be moved.

set(program_mode OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                 WORLD_EXECUTE)
# odh refuses plugins in a folder that others can write, so the umask must not decide.
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${program_mode})

foreach(folder bin libexec/odh lib/odh/plugins)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder}/ DESTINATION ${folder}
          FILE_PERMISSIONS ${program_mode} DIRECTORY_PERMISSIONS ${program_mode})
endforeach()
if(WIN32)
  # A link takes special rights there.
  install(PROGRAMS $<TARGET_FILE:odh> DESTINATION bin RENAME opendevhub.exe)
else()
  install(CODE [[
    file(CREATE_LINK odh "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/opendevhub" SYMBOLIC)
  ]])
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/sdk/include/odh DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
        DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/odh DESTINATION share PATTERN apparmor EXCLUDE)
install(FILES LICENSE config/odh.example.ini config/odh.example.json config/odh.schema.json
              config/kubernetes-role.yaml
        DESTINATION share/odh)

# The AppArmor profile names the programs, and `cmake --install --prefix` is known only then.
install(CODE "set(profile [[${PROJECT_SOURCE_DIR}/config/apparmor/odh.in]])")
install(CODE [[
  file(REAL_PATH "${CMAKE_INSTALL_PREFIX}" ODH_PREFIX)
  configure_file("${profile}" "$ENV{DESTDIR}${ODH_PREFIX}/share/odh/apparmor/odh"
                 @ONLY NO_SOURCE_PERMISSIONS)
]])
