# CPack runs this on the installed files, before it packs them.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(doc ${prefix}/share/doc/odh)

# CPack's own stripping passes over files that are installed with their folder.
file(GLOB_RECURSE programs ${prefix}/bin/* ${prefix}/libexec/* ${prefix}/lib/odh/*)
foreach(program IN LISTS programs)
  file(READ ${program} magic LIMIT 4 HEX)
  if(magic STREQUAL "7f454c46" AND NOT IS_SYMLINK ${program})
    run(${CPACK_ODH_STRIP} --strip-unneeded --remove-section=.comment ${program})
  endif()
endforeach()

# The notices of what is compiled in, as the distribution that supplied it has them.
file(COPY ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${doc})
file(MAKE_DIRECTORY ${doc}/third-party)
foreach(package libc6 libcli11-dev)
  file(COPY_FILE /usr/share/doc/${package}/copyright ${doc}/third-party/${package})
endforeach()

# Debian's policy, from here on.
if(CPACK_GENERATOR STREQUAL "DEB")
  file(REMOVE ${doc}/LICENSE)
  file(RENAME ${prefix}/share/zsh/site-functions ${prefix}/share/zsh/vendor-completions)
  file(MAKE_DIRECTORY ${prefix}/share/lintian/overrides)
  file(COPY_FILE ${CMAKE_CURRENT_LIST_DIR}/deb/lintian ${prefix}/share/lintian/overrides/odh)

  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
  file(WRITE ${doc}/changelog "odh (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
                              "  * Release ${CPACK_PACKAGE_VERSION}.\n\n"
                              " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
  set(man ${prefix}/share/man/man1)
  run(gzip -9n ${doc}/changelog ${man}/odh.1 ${man}/odh-plugin.1)
  file(REMOVE ${man}/opendevhub.1)
  file(CREATE_LINK odh.1.gz ${man}/opendevhub.1.gz SYMBOLIC)
endif()

run(chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY})
