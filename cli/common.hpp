#pragma once

#include <cstdint>
#include <memory>

#include "command.hpp"
#include "levelscope/core/context.hpp"
#include "outputs.hpp"

namespace levelscope::cli {

/// --seed, --threads and --quiet.
class CommonOptions {
 public:
  void add_to(Command& parent);
  /// Sends notes, and on a terminal progress bars, to standard error.
  [[nodiscard]] Context context() const;

 private:
  std::uint64_t seed_ = 0;
  int threads_ = 0;
  bool quiet_ = false;
};

}  // namespace levelscope::cli
