find_package(Poco CONFIG REQUIRED COMPONENTS Net)

odh_layer(setup USES agents LIBS Poco::Net)

configure_file(posix/claude-prefix ${ODH_LIBEXEC_DIR}/claude-prefix COPYONLY)
