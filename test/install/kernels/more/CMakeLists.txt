ocl_passes_add_kernels(kernels second.cl)
