/*===- Tensors.h - DLPack's tensor, with or without its header ----*- C -*-===*\
|*
|* To use a dlpack.h that is not on the include path, include it first.
|*
\*===----------------------------------------------------------------------===*/

#if !defined(DLPACK_DLPACK_H_) && defined(__has_include)
#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>
#endif
#endif

#if !defined(DLPACK_DLPACK_H_) && !defined(SUMMA_DEFINES_DLTENSOR)
#define SUMMA_DEFINES_DLTENSOR

#include <stdint.h>

enum { kDLCPU = 1, kDLCUDA = 2 };
enum { kDLCUDAHost = 3, kDLROCMHost = 11, kDLCUDAManaged = 13 };
enum { kDLInt = 0, kDLUInt = 1, kDLFloat = 2, kDLBfloat = 4 };

typedef struct {
  int32_t device_type, device_id;
} DLDevice;

typedef struct {
  uint8_t code, bits;
  uint16_t lanes;
} DLDataType;

typedef struct {
  void *data;
  DLDevice device;
  int32_t ndim;
  DLDataType dtype;
  int64_t *shape;
  /* Counted in elements. Null means compact. */
  int64_t *strides;
  /* The first element lies this far past `data`. */
  uint64_t byte_offset;
} DLTensor;

#endif
