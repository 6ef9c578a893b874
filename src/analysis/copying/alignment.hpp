#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "analysis/copying/seed_index.hpp"

// The second half of seed-and-extend: how well two levels match from a placement outwards.
namespace levelscope::copying {

/// An edited copy differs in at most 5% of its cells, and 2 more, which matter in a small level.
constexpr std::size_t get_max_edit_count(std::size_t cell_count) { return cell_count / 20 + 2; }

struct Alignment {
  std::size_t aligned_cell_count = 0;
  std::size_t difference_count = 0;           ///< Among the aligned cells.
  std::size_t isolated_difference_count = 0;  ///< Those with no other among their four neighbours.
  std::size_t dropped_line_count = 0;         ///< Columns, or rows, that only one level has.
  std::size_t shared_corner_count = 0;        ///< See is_corner.

  /// Whether the differences are too few, for the structure that is shared, to arise between two levels that
  /// were generated independently. `template_corner_count` of the shared corners are no evidence.
  [[nodiscard]] bool indicates_copy(std::size_t template_corner_count = 0) const;
  /// Whether only a few cells differ, however little structure the levels have.
  [[nodiscard]] bool is_small_edit() const;
};

/// Aligns one level with others.
class Aligner {
 public:
  explicit Aligner(const ClassGrid& query) : query_(query) {}

  /// Nothing if more cells differ than in an edited copy, and more than `tolerated_count`.
  std::optional<Alignment> align_level(const ClassGrid& other, const Placement& placement,
                                       std::size_t tolerated_count = 0);

 private:
  const ClassGrid& query_;
  std::array<std::optional<ClassGrid>, kOrientationCount> oriented_;
};

}  // namespace levelscope::copying
