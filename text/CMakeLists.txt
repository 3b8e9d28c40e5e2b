weir_add_library(weir_text . weir_core)
