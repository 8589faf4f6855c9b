odh_layer(base LIBS Boost::headers Threads::Threads)
target_compile_definitions(odh_base PUBLIC ODH_VERSION="${PROJECT_VERSION}")
