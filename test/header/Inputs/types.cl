// Each kernel reports what it was given, and how it lays its types out.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef ushort word;
typedef float4 colour;
typedef sampler_t filter;
enum Sign { MINUS = -1, PLUS = 1 };
typedef struct { uchar tag; float3 position; short grid[2][3]; } Body;
struct __attribute__((packed)) Packed { char first; uint second; };
typedef struct __attribute__((packed)) { int a, b; } Tight;
typedef struct __attribute__((aligned(64))) { char first; int second __attribute__((aligned(32))); } Spread;
union Number { int whole; double real; uchar bytes[12]; };
typedef struct node {
  char first;
  struct Packed packed[2];
  Body body;
  union Number number;
  enum Sign sign;
  struct { ulong big; };
  char last;
} Nest;
typedef struct link { global struct link *next; uint value; bool flag; } Link;
typedef struct {} Empty;
// Debug info shows the alignment of neither.
typedef struct { char first; float4 second __attribute__((packed)); long third; } Mixed;
typedef struct __attribute__((packed)) { float4 only; } Loose;

#define REPORT(...) double values[] = {__VA_ARGS__}; for (int i = 0; i < sizeof values / 8; i++) out[i] = values[i]
#define LAYOUT(type) sizeof(type), __alignof(type)

kernel void scalars(global double *out, char a, uchar b, short c, word d, int e, uint f, long g, ulong h, half i_,
                    float j, double k, enum Sign l) {
  REPORT(a, b, c, d, e, f, g, h, i_, j, k, l);
}

kernel void vectors(global double *out, char2 a, uchar3 b, half4 c, colour d, float3 e, ulong8 f, double16 g) {
  REPORT(a.y, b.z, c.w, d.w, e.z, f.s7, g.sf, sizeof b, sizeof e);
}

kernel void records(global double *out, Body body, struct Packed packed, Tight tight, Empty empty, Spread spread,
                    union Number number, Nest nest) {
  REPORT(LAYOUT(Body), LAYOUT(struct Packed), LAYOUT(Tight), LAYOUT(Spread), LAYOUT(union Number), LAYOUT(Nest),
         body.tag, body.position.z, body.grid[1][2], packed.second, tight.b, spread.second, number.real,
         nest.packed[1].second, nest.body.grid[1][0], nest.number.bytes[11], nest.sign, nest.big, nest.last);
}

kernel void buffers(global double *out, global const float *a, constant word *b, global volatile long *c,
                    global const colour *d, constant char *e, global const Link *f, global const Body *g,
                    local int *shared) {
  shared[3] = 9;
  barrier(CLK_LOCAL_MEM_FENCE);
  REPORT(a[1], b[1], c[1], d[1].x, e[1], f->next->value, g[1].tag, shared[3]);
}

kernel void pointees(global double *out, global Mixed *mixed, global Loose *loose) {
  REPORT(LAYOUT(Mixed), LAYOUT(Loose), mixed->second.w);
}

kernel void images(read_only image2d_t a, write_only image1d_t b, sampler_t c, filter d) {}

kernel void nothing(void) {}
