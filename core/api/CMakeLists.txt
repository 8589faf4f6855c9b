odh_layer(api USES access approvals http store)
