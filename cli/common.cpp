#include "common.hpp"

#include <unistd.h>

#include "terminal.hpp"

namespace levelscope::cli {

void CommonOptions::add_to(Command& parent) {
  Command command = parent.under("General");
  constexpr int kMaxThreads = 1024;
  command.option("--seed", seed_, "Seed of everything random");
  command.option("--threads", threads_, "Threads to use, 0 for every core; results do not depend on it")
      .range(0, kMaxThreads);
  command.flag("-q,--quiet", quiet_, "Show no notes and no progress");
}

Context CommonOptions::context() const {
  Context context{.seed = seed_, .threads = threads_};
  if (quiet_) return context;
  context.on_log_message = [](std::string_view message) { show_log_message(spell_as_options(message)); };
  if (isatty(STDERR_FILENO) != 0) context.on_progress = show_progress;
  return context;
}

}  // namespace levelscope::cli
