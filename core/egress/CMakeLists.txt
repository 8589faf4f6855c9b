odh_layer(egress USES base config http)
