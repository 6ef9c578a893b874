#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/io/array.hpp"
#include "levelscope/io/read_levels.hpp"

// A judgement says that of two levels, `chosen` looks more like `reference` than `other` does.
namespace levelscope {

/// Positions in Condition::levels and Condition::participants.
struct Judgement {
  std::uint32_t reference = 0;
  std::uint32_t chosen = 0;
  std::uint32_t other = 0;
  std::uint32_t participant = 0;
};

/// The judgements of one set of stimuli. Conditions are analysed apart.
struct Condition {
  std::string name;
  Texts levels;                       ///< In byte order; indices in numeric order.
  bool has_indices = false;           ///< Whether `levels` are positions, counted from 0, rather than names.
  Texts participants;                 ///< Empty if the judgements do not say who made them.
  std::vector<Judgement> judgements;  ///< Without the check questions.
};

struct Judgements {
  std::vector<Condition> conditions;  ///< In order of name. There is at least one.
  /// `participant, checks, failed, excluded`, for those who were asked check questions. In these the
  /// reference is itself one of the options, and to fail is to choose the other.
  Table checks;
};

/// One file's judgements: `reference, chosen, other`, and optionally `participant` and `condition`.
/// Without `condition`, sources of one participant each are pooled, and any other is a condition of its own.
struct JudgementSource {
  std::string name;  ///< For messages. Its stem names the condition.
  Table table;
  bool has_indices = false;
};

/// From N x 3 indices. Throws Error for another shape, or for fractions or negative numbers.
JudgementSource make_judgements_from_indices(const NumberArray& array, std::string name);

/// Reads tables, .npy and .npz files, and directories of them.
std::vector<JudgementSource> read_judgement_files(const Paths& paths, const Context& context = {});

struct JudgementOptions {
  std::string condition;  ///< If given, the only one kept.
  /// Leaves out the participants who failed more check questions than this.
  std::optional<int> max_failed_checks;
};

/// Checks and sorts the judgements, and notes who failed check questions.
Judgements collect_judgements(const std::vector<JudgementSource>& sources,
                              const JudgementOptions& options = {}, const Context& context = {});

/// The levels that the names mean, by the rule of LevelFinder. Throws Error if a name fits none or several.
std::vector<LevelRef> find_levels_by_name(const Texts& names, const Corpus& corpus);

/// The condition's stimuli. Where levels are called by the indices, each means its namesake. Otherwise they
/// count through the corpus, which must hold no other levels. Throws Error if two names mean one level.
std::vector<LevelRef> get_levels(const Condition& condition, const Corpus& corpus);

/// The rows of one condition, or all rows if the table has no `condition` column.
Table find_rows_of_condition(const Table& table, const std::string& condition);

}  // namespace levelscope
