find_package(Poco CONFIG REQUIRED Foundation)
odh_layer(resolve USES config index plugin_host protocol LIBS Poco::Foundation)
