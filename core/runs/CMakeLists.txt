odh_layer(runs USES access approvals egress resolve store)
