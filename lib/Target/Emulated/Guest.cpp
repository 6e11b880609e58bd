//===- Guest.cpp - The runner, as a process under qemu --------------------===//

#include "Target/Emulated/Guest.h"

#include "Support/Error.h"
#include "Target/Emulated/Protocol.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"

#include <cstring>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace summa::emulated {
namespace {

constexpr char kAArch64Runner[] = {
#include "Target/Emulated/Runner-aarch64.inc"
};
constexpr char kHexagonRunner[] = {
#include "Target/Emulated/Runner-hexagon.inc"
};

struct Emulator {
  StringRef name, runner;
  std::vector<std::string> flags;
};

Expected<Emulator> emulatorOf(Triple::ArchType architecture) {
  // An Armv8.0 core, which has no more than a library may use.
  if (architecture == Triple::aarch64)
    return Emulator{"qemu-aarch64",
                    {kAArch64Runner, sizeof kAArch64Runner - 1},
                    {"-cpu", "cortex-a53"}};
  if (architecture == Triple::hexagon)
    return Emulator{
        "qemu-hexagon", {kHexagonRunner, sizeof kHexagonRunner - 1}, {}};
  return makeError("expected code for this host, AArch64 or Hexagon, found "
                   "code for {0}",
                   Triple::getArchTypeName(architecture));
}

Expected<std::string> findEmulator(StringRef name) {
  for (const StringRef suffix : {"", "-static"})
    if (auto path = sys::findProgramByName((name + suffix).str()))
      return *path;
  return makeError("cannot find {0}: install Debian's qemu-user, as ./dev does",
                   name);
}

/// Starts a program with `socket` as its standard input, and `inherited` open.
/// Returns an error number.
int spawn(std::vector<std::string> arguments, int socket, int inherited,
          pid_t &process) {
  std::vector<char *> pointers(arguments.size() + 1);
  transform(arguments, pointers.begin(),
            [](std::string &argument) { return argument.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, inherited, inherited);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  const int code = posix_spawn(&process, pointers.front(), &actions, nullptr,
                               pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return code;
}

} // namespace

Expected<std::unique_ptr<Guest>> Guest::start(Triple::ArchType architecture,
                                              ArrayRef<std::string> flags) {
  Expected<Emulator> emulator = emulatorOf(architecture);
  if (!emulator)
    return emulator.takeError();
  Expected<std::string> path = findEmulator(emulator->name);
  if (!path)
    return path.takeError();
  const auto cannotStart = [&](int code) {
    return makeError("cannot start {0}: {1}", *path, sys::StrError(code));
  };

  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return cannotStart(errno);
  scope_exit closeOurs([&] { close(ends[0]); });
  const scope_exit closeTheirs([&] { close(ends[1]); });
  const int program = memfd_create("summa-runner", MFD_CLOEXEC);
  if (program < 0)
    return cannotStart(errno);
  const scope_exit closeProgram([&] { close(program); });
  const StringRef runner = emulator->runner;
  if (!std::cmp_equal(write(program, runner.data(), runner.size()),
                      runner.size()))
    return cannotStart(errno);

  std::vector<std::string> arguments = {*path};
  append_range(arguments, emulator->flags);
  append_range(arguments, flags);
  arguments.push_back("/proc/self/fd/" + std::to_string(program));
  pid_t process = 0;
  if (const int code = spawn(std::move(arguments), ends[1], program, process))
    return cannotStart(code);
  closeOurs.release();
  return std::unique_ptr<Guest>(
      new Guest(emulator->name.str(), process, ends[0]));
}

Guest::~Guest() {
  if (isRunning())
    finish();
}

int Guest::finish() {
  close(std::exchange(socket, -1));
  int status = 0;
  sys::RetryAfterSignal(-1, waitpid, process, &status, 0);
  return status;
}

Error Guest::explainEnd() {
  const int status = finish();
  if (WIFSIGNALED(status))
    return makeError("the kernel crashed under {0}: {1}", emulator,
                     strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) == kExitStrayed)
    return makeError("the kernel wrote outside its buffers");
  if (WEXITSTATUS(status) == kExitNoMemory)
    return makeError("cannot allocate the tensors and the workspace under {0}",
                     emulator);
  return makeError("{0} ended early, with exit status {1}", emulator,
                   WEXITSTATUS(status));
}

Error Guest::send(const void *data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t count = sys::RetryAfterSignal(
        -1, ::send, socket, static_cast<const char *>(data) + done,
        bytes - done, MSG_NOSIGNAL);
    if (count <= 0)
      return explainEnd();
    done += count;
  }
  return Error::success();
}

Error Guest::receive(void *data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t count = sys::RetryAfterSignal(
        -1, ::read, socket, static_cast<char *>(data) + done, bytes - done);
    if (count <= 0)
      return explainEnd();
    done += count;
  }
  return Error::success();
}

} // namespace summa::emulated
