// All that comes before a user's kernel. Offset and stride count samples, or words of bits.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define PK_IMAGE(type, name) \
  global type *name##_data, long name##_offset, long name##_stride, int name##_width, int name##_height
#define PK_ROW(name, y) (name##_data + name##_offset + (y)*name##_stride)
