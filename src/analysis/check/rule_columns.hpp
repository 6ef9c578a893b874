#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "levelscope/analysis/check.hpp"

namespace levelscope::checking {

/// The table that a column belongs to. That of `outcome` has rows for the malformed samples too.
enum class Source { outcome, play, measure, own, compare_levels, compare_sets };

/// Knows every column that a rule may name, before any work is done.
class ColumnCatalogue {
 public:
  ColumnCatalogue(const std::vector<GamePtr>& games, const MeasureOptions& options);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] Source source(const std::string& name) const { return entry(name).source; }
  [[nodiscard]] bool is_numeric(const std::string& name) const { return entry(name).is_numeric; }
  [[nodiscard]] bool needs_reference(const std::string& name) const { return entry(name).needs_reference; }

 private:
  struct Entry {
    Source source;
    bool is_numeric;
    bool needs_reference;
  };
  void add(const std::string& name, const Entry& entry);
  [[nodiscard]] const Entry& entry(const std::string& name) const;

  std::vector<std::string> names_;
  std::vector<Entry> entries_;
};

/// The values of some columns. Only the tables that hold them are computed. Rows are those of the Evaluation.
class ColumnValues {
 public:
  /// `reference_columns` are those whose values for the reference are needed too.
  ColumnValues(const std::vector<std::string>& columns, const std::vector<std::string>& reference_columns,
               const ColumnCatalogue& catalogue, const Corpus& corpus, const Corpus& reference,
               EvaluationOptions options, const Context& context);

  [[nodiscard]] const Evaluation& get_evaluation() const { return *evaluation_; }
  /// The set's rows in a column: its levels, and then any malformed samples.
  [[nodiscard]] std::vector<std::size_t> list_rows(const std::string& name, std::size_t set) const;
  [[nodiscard]] const std::string& get_level_name(std::size_t row) const;
  [[nodiscard]] Numbers get_reference_values(const std::string& name) const;
  /// A value for each level, or for each set if that is its source.
  [[nodiscard]] const Column& column(const std::string& name) const;
  /// What more can be said of a level's value: the reason for a verdict, or where the defects are.
  [[nodiscard]] std::string explain(const std::string& name, std::size_t row) const;
  /// How a level adds to a set's count of duplicates or copies. None if it does not, or for other columns.
  [[nodiscard]] std::optional<std::string> describe_contribution(const std::string& name,
                                                                 std::size_t row) const;

 private:
  void add_outcomes(bool has_regressions);

  const ColumnCatalogue& catalogue_;
  EvaluationOptions options_;
  std::optional<Evaluation> evaluation_;
  std::vector<const MalformedSample*> malformed_samples_;  ///< Their rows follow the levels'.
  std::vector<std::size_t> first_malformed_rows_;          ///< By set.
  std::map<std::size_t, std::string> old_statuses_;        ///< By row of a regression.
  Table outcomes_;
  Table compared_levels_;
  Table compared_sets_;
};

}  // namespace levelscope::checking
