"""Runs kernels through work-group functions and on OpenCL runtimes, each in a process of its own."""
