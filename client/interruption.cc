#include "client/interruption.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "services/base/files.h"

namespace juiz::client {
namespace {

// Removing folders is not safe in a handler, so the signal goes on to a thread that waits for it.
pthread_t cleaner;

void PassOn(int signal) {
  pthread_kill(cleaner, signal);
  // The thread that was interrupted goes no further, unless the cleaner needs a lock that it holds.
  sleep(1);
}

}  // namespace

void CleanUpWhenInterrupted() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // One that was ignored from the start, as under nohup, stays so.
    if (std::signal(signal, PassOn) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    } else {
      sigaddset(&signals, signal);
    }
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread thread([signals] {
    int signal = 0;
    sigwait(&signals, &signal);
    TempDir::RemoveAll();
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    raise(signal);
  });
  cleaner = thread.native_handle();
  thread.detach();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace juiz::client
