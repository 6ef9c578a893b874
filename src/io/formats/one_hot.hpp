#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/formats/reader.hpp"

// Levels as networks take them: a channel for each tile, of which one is 1 at each cell and the others are 0.
namespace levelscope::io {

inline constexpr const char* kOneHotDiagnostic = "read as one-hot, with a channel's number as the tile's id";

/// The level that the slices of a 3-D array spell, with the channels along its first or its last axis.
std::optional<Level> from_one_hot(std::span<const RawLevel> slices);

/// Takes the slices of a 3-D array, and passes on those, or the one level that they spell in one-hot form.
/// It holds them back only for as long as that is possible.
class OneHotFilter {
 public:
  explicit OneHotFilter(Emit emit) : emit_(std::move(emit)) {}

  void add(RawLevel&& slice);
  void finish(FileDiagnostics& diagnostics);

 private:
  void release();

  Emit emit_;
  std::vector<RawLevel> held_;
  bool is_stack_ = false;
};

}  // namespace levelscope::io
