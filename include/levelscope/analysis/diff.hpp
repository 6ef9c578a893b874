#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/analysis/evaluation.hpp"

// The `diff` command: what happened to each level between two versions of the same levels.
namespace levelscope {

/// In the order in which they are listed.
enum class Change { broken, fixed, changed, added, removed };
std::string_view to_string(Change change);

/// One side of a pair: a level or a malformed sample.
struct LevelVersion {
  const LevelSet* set = nullptr;
  const Level* level = nullptr;  ///< Null for a malformed sample.
  /// The index among the corpus's levels, or else among its malformed samples.
  std::size_t index = 0;
  /// A verdict or "malformed". In a game that cannot be played, "valid" or "defective".
  std::string status;
  std::string reason;
  std::optional<CachedResult> result;

  [[nodiscard]] bool is_working() const { return status == "won" || status == "valid"; }
};

struct LevelChange {
  std::string name;  ///< With its directory, unless each side is one set.
  Change change = Change::changed;
  std::optional<LevelVersion> old_version;
  std::optional<LevelVersion> new_version;
  /// With the bottom left corners aligned. A cell that only one level has counts. Missing without two levels.
  double changed_cell_count = kMissing;
};

/// It points into the two corpora.
struct Diff {
  std::vector<LevelChange> changes;  ///< By kind of change, then in the order of the levels.
  std::size_t unchanged_count = 0;

  [[nodiscard]] std::size_t count_changes(Change change) const;
  /// Whether any name occurs on both sides.
  [[nodiscard]] bool has_pairs() const;
  /// "1 broken, 2 changed, 37 unchanged".
  [[nodiscard]] std::string format_totals() const;
  /// `level, change, old_status, new_status, changed_cells, reason`.
  [[nodiscard]] Table table() const;
};

/// The evaluation's corpus is the new version, and its reference the old one. Both must have been solved
/// where they can be; reasons come from Evaluation::results, if it has them.
Diff compute_diff(const Evaluation& evaluation);

/// Solves only the levels that differ. Of the options it reads `measure.play` and `layout`, whose reference
/// is the old version.
Diff diff(const Corpus& old_levels, const Corpus& new_levels, const EvaluationOptions& options = {},
          const Context& context = {});

/// Which cells of `level` differ from `other`, row by row, with the bottom left corners aligned.
std::vector<bool> list_changed_cells(const LevelVersion& level, const LevelVersion& other);

}  // namespace levelscope
