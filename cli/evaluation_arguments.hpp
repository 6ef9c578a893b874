#pragma once

#include <filesystem>
#include <optional>

#include "common.hpp"
#include "input.hpp"
#include "levelscope/analysis/evaluation.hpp"
#include "levelscope/report/documents.hpp"
#include "similarity_options.hpp"

namespace levelscope::cli {

/// The arguments of `report`, `compare`, `check` and `summarize` that say what is evaluated and how. They are
/// the same for all four, so that the same arguments give the same numbers.
class EvaluationArguments {
 public:
  /// Adds --reference, --join and the groups of options. `options` must outlive the command.
  void add_to(Command& command, EvaluationOptions& options);
  /// --metrics, where it selects what is measured.
  static void add_metrics_option(Command& command, EvaluationOptions& options);

  /// Protects every input. Also throws the Errors of the similarity's options, before any work.
  [[nodiscard]] Outputs open_outputs() const;
  /// Reads the levels, and completes the options with what depends on them or on other files.
  CorpusAndReference read_inputs(EvaluationOptions& options, const Context& context) const;

  Paths paths;
  Paths reference;
  CommonOptions common;

 private:
  std::filesystem::path joined_;
  ReadOptions read_;
  SimilarityArguments similarity_;
};

/// Where a table goes that may also be written as Markdown or LaTeX.
class DocumentOutput {
 public:
  /// An empty path means standard output if `is_main`, and else no output.
  DocumentOutput(Outputs& outputs, const std::filesystem::path& path, bool is_main);

  [[nodiscard]] std::optional<DocumentFormat> get_format() const { return format_; }
  void write_table(const Table& table);
  /// Only if there is a format.
  void write_text(std::string_view text) { write_whole(*file_, text); }

 private:
  std::optional<DocumentFormat> format_;
  std::optional<AtomicFile> file_;
  std::optional<TableOutput> table_;
};

inline constexpr const char* kDocumentOutputHelp =
    "Write the table here: CSV, or by the extension .json, .md or .tex";

}  // namespace levelscope::cli
