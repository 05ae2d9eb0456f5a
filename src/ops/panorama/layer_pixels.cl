// A pixel of any layer as four floats. Grey is there three times, and alpha is OPAQUE where there is none.

#ifdef CLANG_ON_CPU
#define CONVERT_4(T, v) __builtin_convertvector(v, JOIN(T, 4))
#else
#define CONVERT_4(T, v) JOIN(convert_, JOIN(T, 4))(v)
#endif

#define LOAD_PIXEL_1(T, p) (float4)((p)[0], (p)[0], (p)[0], OPAQUE)
#define LOAD_PIXEL_2(T, p) (float4)((p)[0], (p)[0], (p)[0], (p)[1])
#define LOAD_PIXEL_3(T, p) (float4)((p)[0], (p)[1], (p)[2], OPAQUE)
#define LOAD_PIXEL_4(T, p) CONVERT_4(float, LOAD_N(T, 4, p))
#define LOAD_PIXEL(T, channels, row, x) JOIN(LOAD_PIXEL_, channels)(T, (global const T*)(row) + (x)*channels)
