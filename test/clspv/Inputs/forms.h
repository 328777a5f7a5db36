// Applies F to each load or store of halves: "a" if it is aligned, its width, its lanes and its stride.
#define EACH_FORM(F, ...)                                                                                    \
  F(, , 1, 1, __VA_ARGS__) F(, 2, 2, 2, __VA_ARGS__) F(, 3, 3, 3, __VA_ARGS__) F(, 4, 4, 4, __VA_ARGS__)     \
  F(, 8, 8, 8, __VA_ARGS__) F(, 16, 16, 16, __VA_ARGS__) F(a, 2, 2, 2, __VA_ARGS__)                          \
  F(a, 3, 3, 4, __VA_ARGS__) F(a, 4, 4, 4, __VA_ARGS__) F(a, 8, 8, 8, __VA_ARGS__) F(a, 16, 16, 16, __VA_ARGS__)

// The same for each store, adding its source type and its suffix. Rounding has nothing to do with
// the address space, so one configuration tries all of it.
#ifdef ALL_ROUNDINGS
#define EACH_ROUNDING(F, type)                                                                               \
  EACH_FORM(F, type, ) EACH_FORM(F, type, _rte) EACH_FORM(F, type, _rtz) EACH_FORM(F, type, _rtp)            \
  EACH_FORM(F, type, _rtn)
#define EACH_STORE(F) EACH_ROUNDING(F, float) EACH_ROUNDING(F, double)
#else
#define EACH_STORE(F) EACH_FORM(F, float, )
#endif
