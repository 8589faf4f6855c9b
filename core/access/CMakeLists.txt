find_package(Poco CONFIG REQUIRED COMPONENTS Foundation)

odh_layer(access USES base LIBS Poco::Foundation)
