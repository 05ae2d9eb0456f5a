#include "signals.hpp"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "base/files.hpp"

namespace pixkiln::cli {
namespace {

std::atomic<int> caught_signal = 0;
sem_t signal_arrived;

void note_signal(int number) {
  int none = 0;
  if (caught_signal.compare_exchange_strong(none, number)) sem_post(&signal_arrived);
}

void end_stuck_job() {
  while (sem_wait(&signal_arrived) != 0) continue;
  std::this_thread::sleep_for(std::chrono::seconds(1));
  die_if_signalled();
}

}  // namespace

void catch_signals() {
  sem_init(&signal_arrived, 0, 0);
  std::thread(end_stuck_job).detach();
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = note_signal;
    action.sa_flags = 0;
    sigaction(number, &action, nullptr);
  }
  // A file past `ulimit -f` is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool was_signalled() {
  return caught_signal != 0;
}

void die_if_signalled() {
  if (!was_signalled()) return;
  abandon_outputs();
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
  // The first process of a container cannot die of a signal.
  std::_Exit(128 + caught_signal);
}

}  // namespace pixkiln::cli
