odh_layer(api USES access http store)
