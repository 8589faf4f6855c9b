odh_layer(index USES base)
