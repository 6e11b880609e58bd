//===- Peers.cpp - Other libraries, in Python processes -------------------===//

#include "Peers.h"

#include "Support/Error.h"
#include "TensorIO/Npy.h"
#include "Timing.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace summa;
using namespace summa::bench;
namespace json = llvm::json;

/// A running worker.py, which answers each line of JSON with one.
class Peers::Process {
public:
  Process(std::string name, const std::string &folder)
      : name(std::move(name)), log(folder + "/" + this->name + ".log") {}
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;
  ~Process() {
    hangUp();
    if (id >= 0)
      llvm::sys::RetryAfterSignal(-1, waitpid, id, nullptr, 0);
  }

  llvm::Error start(std::string python, std::string script);
  /// If the process has ended, the next `receive` says so.
  void send(json::Object request) const {
    const std::string line =
        llvm::formatv("{0}\n", json::Value(std::move(request)));
    ::send(socket, line.data(), line.size(), MSG_NOSIGNAL);
  }
  template <typename Reply>
  llvm::Expected<Reply> receive() const;
  /// The process then ends by itself.
  void hangUp() {
    if (socket >= 0)
      close(std::exchange(socket, -1));
  }

private:
  llvm::Error reportEnd() const;

  std::string name, log;
  pid_t id = -1;
  int socket = -1;
};

llvm::Error Peers::Process::start(std::string python, std::string script) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return makeError("cannot make a socket pair: {0}", llvm::sys::StrError());
  socket = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  // Whatever a library prints stays out of the table.
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  char *const arguments[] = {python.data(), script.data(), nullptr};
  const int error =
      posix_spawnp(&id, python.c_str(), &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == 0)
    return llvm::Error::success();
  id = -1;
  return makeError("cannot start '{0}': {1}", python,
                   llvm::sys::StrError(error));
}

llvm::Error Peers::Process::reportEnd() const {
  // Its last words come after it has closed the socket.
  llvm::sys::RetryAfterSignal(-1, waitpid, id, nullptr, 0);
  std::string lastLine;
  if (const auto file = llvm::MemoryBuffer::getFileAsStream(log)) {
    const llvm::StringRef text = (*file)->getBuffer().rtrim();
    lastLine = text.substr(text.rfind('\n') + 1);
  }
  return makeError(
      "the Python process of {0} ended{1}; `./dev bench` installs what it "
      "needs, and --peers or --no-peers runs without it",
      name, lastLine.empty() ? "" : " with '" + lastLine + "'");
}

template <typename Reply>
llvm::Expected<Reply> Peers::Process::receive() const {
  std::string reply;
  while (!reply.ends_with('\n')) {
    char buffer[4096];
    const ssize_t count = llvm::sys::RetryAfterSignal(
        -1, read, socket, &buffer[0], sizeof buffer);
    if (count <= 0)
      return reportEnd();
    reply.append(buffer, count);
  }
  return withContext("the reply of " + name, json::parse<Reply>(reply));
}

Peers::Peers() = default;

llvm::Expected<std::unique_ptr<Peers>>
Peers::start(llvm::ArrayRef<std::string> names, llvm::StringRef python,
             llvm::StringRef script, size_t threads) {
  std::unique_ptr<Peers> peers(new Peers);
  peers->peerNames = names;
  llvm::SmallString<64> folder;
  if (const std::error_code error =
          llvm::sys::fs::createUniqueDirectory("summa-bench", folder))
    return makeError("cannot make a temporary folder: {0}", error.message());
  peers->folder = folder.str();
  // What the peers allocate gets huge pages, as Summa's tensors do.
  setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", /*replace=*/0);

  for (const std::string &name : names) {
    Process &process = *peers->processes.emplace_back(
        std::make_unique<Process>(name, peers->folder));
    if (llvm::Error error = process.start(python.str(), script.str()))
      return error;
    process.send(json::Object{{"request", "start"},
                              {"peer", name},
                              {"threads", threads},
                              {"folder", peers->folder}});
  }
  for (const auto &[name, process] : llvm::zip_equal(names, peers->processes)) {
    llvm::Expected<std::string> version = process->receive<std::string>();
    if (!version)
      return version.takeError();
    peers->versionText +=
        (peers->versionText.empty() ? "" : ", ") + name + " " + *version;
  }
  return peers;
}

Peers::~Peers() {
  for (const std::unique_ptr<Process> &process : processes)
    process->hangUp();
  processes.clear();
  if (!folder.empty())
    if (const std::error_code error = llvm::sys::fs::remove_directories(folder))
      llvm::errs() << "cannot remove " << folder << ": " << error.message()
                   << '\n';
}

llvm::Expected<std::vector<PeerMethod>>
Peers::load(const Workload &workload, llvm::ArrayRef<Tensor> inputs) {
  json::Array names;
  for (const auto &[operand, tensor] : llvm::zip_equal(
           workload.operands(workload.shape, workload.sequenceCount()),
           inputs)) {
    names.emplace_back(operand.name);
    // Of a gradient's x only the type is wanted.
    const bool isUnset = workload.gradient && operand.name == "x";
    uint64_t zero = 0;
    if (llvm::Error error = writeNpy(
            folder + "/" + operand.name.str() + ".npy",
            isUnset ? Tensor::view(tensor.type(), {1}, &zero) : tensor))
      return error;
  }
  // They all compile at once.
  for (const std::unique_ptr<Process> &process : processes)
    process->send(json::Object{{"request", "load"},
                               {"op", workload.opName()},
                               {"axes", json::Array(workload.axes)},
                               {"pooltype", workload.poolType},
                               {"inputs", json::Array(names)}});

  std::vector<PeerMethod> methods;
  for (const auto &[peer, process] : llvm::enumerate(processes)) {
    auto entries =
        process->receive<std::vector<std::map<std::string, std::string>>>();
    if (!entries)
      return entries.takeError();
    for (auto [index, entry] : llvm::enumerate(*entries))
      methods.push_back(
          {peer, index, entry["name"], entry["result"], entry["failure"]});
  }
  return methods;
}

llvm::Expected<double> Peers::warmSeconds(const PeerMethod &method) {
  const Process &process = *processes[method.peer];
  process.send(json::Object{
      {"request", "time"}, {"method", method.index}, {"budget", kTurnSeconds}});
  return process.receive<double>();
}
