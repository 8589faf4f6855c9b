odh_layer(service USES base)
