// A function for each load and store of halves in SPACE, which C can call.
#include "forms.h"

#define LOAD(a, width, lanes, stride, unused)                                                                \
  void load##a##width(float##width *out, int offset, SPACE half *base) { *out = vload##a##_half##width(offset, base); }
EACH_FORM(LOAD, )

#define STORE(a, width, lanes, stride, type, suffix)                                                         \
  void store##a##width##type##suffix(type##width *in, int offset, SPACE half *base) {                        \
    vstore##a##_half##width##suffix(*in, offset, base);                                                      \
  }
EACH_STORE(STORE)

__attribute__((overloadable)) float2 __clspv_vloada_half2(size_t, const SPACE uint *);
__attribute__((overloadable)) float4 __clspv_vloada_half4(size_t, const SPACE uint2 *);
void load_word(float2 *out, int offset, SPACE uint *base) { *out = __clspv_vloada_half2(offset, base); }
void load_words(float4 *out, int offset, SPACE uint2 *base) { *out = __clspv_vloada_half4(offset, base); }
