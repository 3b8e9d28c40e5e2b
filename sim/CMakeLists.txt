weir_add_library(weir_sim . weir_text m)
