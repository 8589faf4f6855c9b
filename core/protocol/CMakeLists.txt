odh_layer(protocol USES policy)
