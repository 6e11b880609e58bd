//===- MockDriver.cpp - A stand-in for NVIDIA's driver --------------------===//
//
// Kernels run only once somebody waits for them. It refuses what the driver's
// documentation forbids: a call without a current context, an empty grid, an
// empty allocation, and waiting or allocating while a stream is captured.
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

#include "Grid.h"
#include "HostLowering.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

namespace summa::mock {
namespace {

enum Result : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  StubLibrary = 34,
  NoDevice = 100,
  InvalidContext = 201,
  InvalidPtx = 218,
  NotFound = 500,
  NotWhileCapturing = 900
};

/// Launches, and their parameters one after another.
struct Work {
  void add(const Launch &launch, const void *parameter, size_t bytes) {
    launches.emplace_back(launch, parameters.size());
    const auto *words = static_cast<const uint64_t *>(parameter);
    std::copy_n(words, bytes / sizeof *words, std::back_inserter(parameters));
  }
  void run() const {
    for (const auto &[launch, start] : launches)
      runGrid(launch, &parameters[start]);
  }

  std::vector<std::pair<Launch, size_t>> launches;
  std::vector<uint64_t> parameters;
};

Counts counted;
Work queued;
std::deque<Work> graphs;
void *capturedStream = nullptr;
using Clock = std::chrono::steady_clock;

int capability() {
  const char *given = std::getenv("SUMMA_MOCK_CAPABILITY");
  return given ? std::stoi(given) : 80;
}

std::string readFile(const std::filesystem::path &path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

struct Given {
  std::string ptx;
  std::shared_ptr<Module> module;
};
/// Never destroyed, since LLVM may be gone by then.
Given &given() {
  static Given &instance = *new Given;
  return instance;
}

std::shared_ptr<Module> findModule(const std::string &ptx) {
  if (given().ptx == ptx)
    return given().module;
  static const auto files = [] {
    std::map<std::string, std::filesystem::path> found;
    if (const char *folder = std::getenv("SUMMA_MOCK_KERNELS"))
      for (const auto &entry : std::filesystem::directory_iterator(folder))
        if (std::filesystem::path path = entry.path();
            path.extension() == ".ptx")
          found[readFile(entry.path())] = path.replace_extension("ll");
    return found;
  }();
  const auto file = files.find(ptx);
  return file == files.end() ? nullptr : lowerToHost(readFile(file->second));
}

/// For a call that is not work on a stream.
Result checkState() {
  if (counted.pushedContexts == 0)
    return InvalidContext;
  return capturedStream ? NotWhileCapturing : Success;
}

Result wait() {
  if (const Result result = checkState())
    return result;
  ++counted.waits;
  queued.run();
  queued.launches.clear();
  queued.parameters.clear();
  counted.queued = 0;
  return Success;
}

Result copy(void *to, const void *from, uint64_t onDevice, size_t bytes) {
  if (!isInRange(onDevice, bytes))
    return InvalidValue;
  const Result result = wait();
  if (result == Success)
    std::memcpy(to, from, bytes);
  return result;
}

} // namespace

void setKernels(const std::string &ptx, const std::string &llvmIr) {
  if (given().ptx != ptx)
    given() = {ptx, lowerToHost(llvmIr)};
}

const Counts &counts() { return counted; }

} // namespace summa::mock

using namespace summa::mock;

// NOLINTBEGIN(readability-identifier-naming): these names are the driver's.
extern "C" {

int cuInit(unsigned flags) {
  if (flags != 0)
    return InvalidValue;
  if (capability() < 0)
    return StubLibrary;
  return capability() == 0 ? NoDevice : Success;
}

int cuGetErrorString(int result, const char **text) {
  *text = result == NoDevice      ? "no CUDA-capable device is detected"
          : result == OutOfMemory ? "out of memory"
                                  : nullptr;
  return *text ? Success : InvalidValue;
}

int cuDeviceGetCount(int *count) {
  *count = 1;
  return Success;
}

int cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return ordinal == 0 ? Success : InvalidValue;
}

int cuDeviceGetName(char *name, int capacity, int) {
  std::strncpy(name, "mock GPU", capacity);
  return Success;
}

int cuDeviceGetAttribute(int *value, int attribute, int) {
  constexpr int kMajor = 75;
  *value = attribute == kMajor ? capability() / 10 : capability() % 10;
  return attribute == kMajor || attribute == kMajor + 1 ? Success
                                                        : InvalidValue;
}

int cuDevicePrimaryCtxRetain(void **context, int) {
  *context = &counted;
  ++counted.retains;
  return Success;
}

int cuDevicePrimaryCtxRelease_v2(int) {
  return counted.retains-- > 0 ? Success : InvalidContext;
}

int cuCtxPushCurrent_v2(void *context) {
  if (context != &counted || counted.retains == 0)
    return InvalidContext;
  ++counted.pushedContexts;
  return Success;
}

int cuCtxPopCurrent_v2(void **context) {
  *context = &counted;
  return counted.pushedContexts-- > 0 ? Success : InvalidContext;
}

int cuModuleLoadData(void **handle, const void *image) {
  if (const Result result = checkState())
    return result;
  const auto module = findModule(static_cast<const char *>(image));
  if (!module)
    return InvalidPtx;
  *handle = new std::shared_ptr<Module>(module);
  ++counted.loads;
  ++counted.liveModules;
  return Success;
}

int cuModuleGetFunction(void **function, void *handle, const char *name) {
  auto &kernels = (*static_cast<std::shared_ptr<Module> *>(handle))->kernels;
  const auto found = kernels.find(name);
  if (found == kernels.end())
    return NotFound;
  *function = &found->second;
  return Success;
}

int cuModuleUnload(void *handle) {
  if (const Result result = wait())
    return result;
  delete static_cast<std::shared_ptr<Module> *>(handle);
  --counted.liveModules;
  return Success;
}

int cuLaunchKernel(void *function, unsigned gridX, unsigned gridY,
                   unsigned gridZ, unsigned blockX, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, void *stream,
                   void **parameters, void **extra) {
  if (counted.pushedContexts == 0)
    return InvalidContext;
  const Kernel &kernel = *static_cast<Kernel *>(function);
  if (gridX == 0 || gridY == 0 || gridY > UINT16_MAX || gridZ != 1 ||
      blockX == 0 || blockX > kernel.mostThreads || blockY != 1 ||
      blockZ != 1 || sharedBytes != 0 || extra)
    return InvalidValue;
  if (capturedStream && stream != capturedStream)
    return NotWhileCapturing;
  (capturedStream ? graphs.back() : queued)
      .add({kernel.code, gridX, gridY, blockX}, parameters[0],
           kernel.parameterBytes);
  ++counted.launches;
  counted.queued = std::ssize(queued.launches);
  counted.stream = stream;
  return Success;
}

int cuStreamSynchronize(void *) { return wait(); }

int cuMemAlloc_v2(uint64_t *address, size_t bytes) {
  if (const Result result = checkState())
    return result;
  if (bytes == 0)
    return InvalidValue;
  constexpr size_t kAlignment = 256;
  constexpr size_t kCapacity = size_t{16} << 30;
  // With a gap after it, so that no stray access lands in the next.
  void *memory = bytes > kCapacity
                     ? nullptr
                     : std::aligned_alloc(kAlignment, (bytes / kAlignment + 2) *
                                                          kAlignment);
  if (!memory)
    return OutOfMemory;
  std::memset(memory, 0xa7, bytes);
  *address = std::bit_cast<uint64_t>(memory);
  addRange(*address, bytes);
  ++counted.allocations;
  ++counted.liveAllocations;
  return Success;
}

int cuMemFree_v2(uint64_t address) {
  if (const Result result = wait())
    return result;
  if (!removeRange(address))
    return InvalidValue;
  std::free(std::bit_cast<void *>(address));
  --counted.liveAllocations;
  return Success;
}

int cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t bytes, void *) {
  return copy(std::bit_cast<void *>(to), from, to, bytes);
}

int cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t bytes, void *) {
  return copy(to, std::bit_cast<void *>(from), from, bytes);
}

int cuStreamCreate(void **stream, unsigned) {
  static std::deque<char> streams;
  *stream = &streams.emplace_back();
  return Success;
}

int cuStreamBeginCapture_v2(void *stream, int) {
  if (!stream || capturedStream)
    return NotWhileCapturing;
  capturedStream = stream;
  graphs.emplace_back();
  return Success;
}

int cuStreamEndCapture(void *stream, void **graph) {
  if (!stream || stream != capturedStream)
    return InvalidValue;
  capturedStream = nullptr;
  *graph = &graphs.back();
  return Success;
}

int cuGraphInstantiateWithFlags(void **executable, void *graph, uint64_t) {
  *executable = graph;
  return Success;
}

int cuGraphLaunch(void *executable, void *) {
  queued.run();
  queued = *static_cast<Work *>(executable);
  return Success;
}

int cuEventCreate(void **event, unsigned) {
  static std::deque<Clock::time_point> events;
  *event = &events.emplace_back();
  return Success;
}

int cuEventRecord(void *event, void *) {
  const Result result = wait();
  *static_cast<Clock::time_point *>(event) = Clock::now();
  return result;
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end) {
  *milliseconds = std::chrono::duration<float, std::milli>(
                      *static_cast<Clock::time_point *>(end) -
                      *static_cast<Clock::time_point *>(start))
                      .count();
  return Success;
}
}
// NOLINTEND(readability-identifier-naming)
