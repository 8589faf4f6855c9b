odh_layer(agents USES runs)
