// That flag must not reach the host's own files.
#ifdef __GNUC_GNU_INLINE__
#error compiled with -fgnu89-inline
#endif
