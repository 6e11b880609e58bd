//===- Peers.cpp - Other libraries, in a Python process -------------------===//

#include "Peers.h"

#include "Execution/Error.h"
#include "TensorIO/Npy.h"
#include "Timing.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace summa;
using namespace summa::bench;
namespace json = llvm::json;

llvm::Expected<std::unique_ptr<PeerWorker>>
PeerWorker::start(llvm::StringRef python, llvm::StringRef script,
                  size_t threads) {
  std::unique_ptr<PeerWorker> worker(new PeerWorker);
  llvm::SmallString<64> folder;
  if (const std::error_code error =
          llvm::sys::fs::createUniqueDirectory("summa-bench", folder))
    return makeError("cannot make a temporary folder: {0}", error.message());
  worker->folder = folder.str();

  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return makeError("cannot make a socket pair: {0}", llvm::sys::StrError());
  worker->socket = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  // Whatever a library prints stays out of the table.
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::string program = python.str(), path = script.str();
  char *const arguments[] = {program.data(), path.data(), nullptr};
  const int error = posix_spawnp(&worker->process, program.c_str(), &actions,
                                 nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    worker->process = -1;
    return makeError("cannot start '{0}': {1}", python,
                     llvm::sys::StrError(error));
  }

  llvm::Expected<std::string> versions = worker->ask<std::string>(json::Object{
      {"request", "start"}, {"threads", threads}, {"folder", worker->folder}});
  if (!versions)
    return versions.takeError();
  worker->versionText = std::move(*versions);
  return worker;
}

PeerWorker::~PeerWorker() {
  if (socket >= 0)
    close(socket);
  if (process >= 0)
    llvm::sys::RetryAfterSignal(-1, waitpid, process, nullptr, 0);
  if (!folder.empty())
    if (const std::error_code error = llvm::sys::fs::remove_directories(folder))
      llvm::errs() << "cannot remove " << folder << ": " << error.message()
                   << '\n';
}

template <typename Reply>
llvm::Expected<Reply> PeerWorker::ask(json::Object request) {
  waitUntilIdle();
  const std::string line =
      llvm::formatv("{0}\n", json::Value(std::move(request)));
  bool open =
      send(socket, line.data(), line.size(), MSG_NOSIGNAL) == std::ssize(line);
  std::string reply;
  while (open && !reply.ends_with('\n')) {
    char buffer[4096];
    const ssize_t count = llvm::sys::RetryAfterSignal(
        -1, read, socket, &buffer[0], sizeof buffer);
    open = count > 0;
    if (open)
      reply.append(buffer, count);
  }
  if (!open)
    return makeError("the peers' Python process ended; `./dev bench` installs "
                     "what it needs, and --no-peers runs without it");
  return withContext("the peers' reply", json::parse<Reply>(reply));
}

llvm::Expected<std::vector<PeerMethod>>
PeerWorker::load(const Workload &workload, llvm::ArrayRef<Tensor> inputs) {
  json::Array names;
  for (const auto &[operand, tensor] : llvm::zip_equal(
           workload.operands(workload.shape, workload.sequenceCount()),
           inputs)) {
    names.emplace_back(operand.name);
    if (llvm::Error error =
            writeNpy(folder + "/" + operand.name.str() + ".npy", tensor))
      return error;
  }
  auto entries = ask<std::vector<std::map<std::string, std::string>>>(
      json::Object{{"request", "load"},
                   {"op", workload.opName()},
                   {"axes", json::Array(workload.axes)},
                   {"pooltype", workload.poolType},
                   {"inputs", std::move(names)}});
  if (!entries)
    return entries.takeError();

  std::vector<PeerMethod> methods;
  for (std::map<std::string, std::string> &entry : *entries) {
    const size_t peer =
        llvm::find(kPeerNames, entry["peer"]) - kPeerNames.begin();
    if (peer == kPeerNames.size())
      return makeError("unknown peer '{0}'", entry["peer"]);
    methods.push_back({peer, entry["name"], std::nullopt, entry["failure"]});
    if (entry["result"].empty())
      continue;
    llvm::Expected<Tensor> result = readNpy(entry["result"]);
    if (!result)
      return result.takeError();
    methods.back().result = std::move(*result);
  }
  return methods;
}

llvm::Expected<double> PeerWorker::warmSeconds(size_t method) {
  return ask<double>(json::Object{
      {"request", "time"}, {"method", method}, {"budget", kTurnSeconds}});
}
