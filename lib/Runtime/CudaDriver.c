//===- CudaDriver.c - Loading NVIDIA's driver -----------------------------===//

#include "Runtime/CudaDriver.h"

#include <dlfcn.h>
#include <pthread.h>

static struct SummaCudaDriver driver;
/// Has a message if the driver cannot be used.
static SummaError refusal;

static void loadDriver(void) {
  const struct {
    const char *name;
    void *function;
  } symbols[] = {
      {"cuInit", (void *)&driver.init},
      {"cuGetErrorString", (void *)&driver.getErrorString},
      {"cuDeviceGetCount", (void *)&driver.deviceGetCount},
      {"cuDeviceGet", (void *)&driver.deviceGet},
      {"cuDeviceGetAttribute", (void *)&driver.deviceGetAttribute},
      {"cuDevicePrimaryCtxRetain", (void *)&driver.devicePrimaryCtxRetain},
      {"cuDevicePrimaryCtxRelease_v2", (void *)&driver.devicePrimaryCtxRelease},
      {"cuCtxPushCurrent_v2", (void *)&driver.ctxPushCurrent},
      {"cuCtxPopCurrent_v2", (void *)&driver.ctxPopCurrent},
      {"cuModuleLoadData", (void *)&driver.moduleLoadData},
      {"cuModuleGetFunction", (void *)&driver.moduleGetFunction},
      {"cuModuleUnload", (void *)&driver.moduleUnload},
      {"cuLaunchKernel", (void *)&driver.launchKernel},
      {"cuStreamSynchronize", (void *)&driver.streamSynchronize},
      {"cuMemAlloc_v2", (void *)&driver.memAlloc},
      {"cuMemFree_v2", (void *)&driver.memFree},
      {"cuMemcpyHtoDAsync_v2", (void *)&driver.memcpyHtoDAsync},
      {"cuMemcpyDtoHAsync_v2", (void *)&driver.memcpyDtoHAsync}};

  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    refusal.message = "expected an NVIDIA GPU and its driver, found no "
                      "libcuda.so.1 that can be loaded";
    return;
  }
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; ++i) {
    void *address = dlsym(library, symbols[i].name);
    if (!address) {
      refusal.subject = symbols[i].name;
      refusal.message = "expected a driver for CUDA 11 or later, found one "
                        "without this function";
      return;
    }
    *(void **)symbols[i].function = address;
  }
  // The stub answers every call so, even the one for an error's text.
  enum { kStubLibrary = 34 };
  const int result = driver.init(0);
  if (result == kStubLibrary)
    refusal.message = "expected NVIDIA's driver as libcuda.so.1, found the "
                      "toolkit's stub; take its folder off the library path";
  else
    summaCudaCheck(result, "cannot start NVIDIA's driver", &refusal);
}

const struct SummaCudaDriver *summaCudaLoadDriver(SummaError *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, loadDriver);
  if (!refusal.message)
    return &driver;
  *error = refusal;
  return NULL;
}

SummaStatus summaCudaCheck(int result, const char *subject, SummaError *error) {
  if (result == 0)
    return SUMMA_OK;
  *error = (SummaError){.subject = subject, .values = {result}};
  if (driver.getErrorString(result, &error->message) != 0 || !error->message)
    error->message = "CUDA error {0}";
  return SUMMA_GPU_ERROR;
}
