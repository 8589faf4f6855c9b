find_package(Poco CONFIG REQUIRED COMPONENTS Net)

odh_layer(http USES base LIBS Poco::Net)
