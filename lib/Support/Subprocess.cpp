//===- Subprocess.cpp - Running another program to its end ----------------===//
//
// LLVM's functions for this give a child neither a process group nor a signal
// mask of its own.
//
//===----------------------------------------------------------------------===//

#include "Support/Subprocess.h"

#include "Support/Error.h"

#include "llvm/ADT/ScopeExit.h"

#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

static Expected<pid_t> spawn(const std::string &program,
                             ArrayRef<std::string> arguments,
                             const std::string &log, const sigset_t &blocked) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_init(&attributes);
  const scope_exit cleanUp([&] {
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
  });
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY,
                                   0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

  std::vector<char *> argv;
  for (const std::string &argument : arguments)
    argv.push_back(const_cast<char *>(argument.c_str()));
  argv.push_back(nullptr);
  pid_t child = 0;
  if (const int code = posix_spawn(&child, program.c_str(), &files, &attributes,
                                   argv.data(), environ))
    return errorCodeToError({code, std::generic_category()});
  return child;
}

Error summa::runSubprocess(const std::string &program,
                           ArrayRef<std::string> arguments,
                           const std::string &log,
                           const DeferredSignals &deferred) {
  Expected<pid_t> child =
      spawn(program, arguments, log, deferred.blockedBefore());
  if (!child)
    return child.takeError();
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(*child, &status, WNOHANG)) == 0) {
    if (deferred.isAnyPending())
      kill(-*child, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (ended < 0)
    return errorCodeToError(errnoAsErrorCode());
  if (WIFSIGNALED(status))
    return makeError("{0}", strsignal(WTERMSIG(status)));
  return status == 0 ? Error::success()
                     : makeError("exit status {0}", WEXITSTATUS(status));
}
