//===- DeferredSignals.h - Work that an interrupt waits for -----*- C++ -*-===//

#ifndef SUMMA_SUPPORT_DEFERREDSIGNALS_H
#define SUMMA_SUPPORT_DEFERREDSIGNALS_H

#include <algorithm>
#include <array>
#include <csignal>

namespace summa {

/// While one exists, this thread holds back the signals that ask a process to
/// end. Threads that it starts meanwhile never take them.
class DeferredSignals {
public:
  DeferredSignals() {
    sigset_t deferred;
    sigemptyset(&deferred);
    // An ignored signal, as under nohup, would be pending if it were blocked.
    for (const int number : kSignals)
      if (struct sigaction action = {};
          sigaction(number, nullptr, &action) == 0 &&
          action.sa_handler != SIG_IGN)
        sigaddset(&deferred, number);
    pthread_sigmask(SIG_BLOCK, &deferred, &before);
  }
  ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  DeferredSignals(const DeferredSignals &) = delete;
  DeferredSignals &operator=(const DeferredSignals &) = delete;

  /// Whether a signal is waiting for this object's end.
  bool isAnyPending() const {
    sigset_t pending;
    sigpending(&pending);
    return std::ranges::any_of(kSignals, [&](int number) {
      return sigismember(&pending, number) && !sigismember(&before, number);
    });
  }

  const sigset_t &blockedBefore() const { return before; }

private:
  static constexpr std::array kSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  sigset_t before;
};

} // namespace summa

#endif // SUMMA_SUPPORT_DEFERREDSIGNALS_H
