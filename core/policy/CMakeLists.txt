odh_layer(policy USES base)
