#include "levelscope/report/documents.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

constexpr auto kMetricTitles =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"well_formed", "Well-formed"},
                                                                  {"won", "Won"},
                                                                  {"difficulty", "Difficulty"},
                                                                  {"diversity", "Diversity"},
                                                                  {"won_diversity", "Diversity (won)"},
                                                                  {"distinct_share", "Distinct"},
                                                                  {"novelty", "Novelty"},
                                                                  {"energy_distance", "Energy distance"},
                                                                  {"pattern_kl", "Pattern KL"}});

/// From U+03B1. pdfLaTeX has no Greek text, and methods are often named with it.
constexpr std::array<std::string_view, 25> kGreekLetters = {
    "\\alpha", "\\beta",   "\\gamma",   "\\delta", "\\epsilon", "\\zeta", "\\eta",  "\\theta", "\\iota",
    "\\kappa", "\\lambda", "\\mu",      "\\nu",    "\\xi",      "o",      "\\pi",   "\\rho",   "\\varsigma",
    "\\sigma", "\\tau",    "\\upsilon", "\\phi",   "\\chi",     "\\psi",  "\\omega"};

/// Replaces each character for which `get_escape` gives a text. Bytes that are no UTF-8 become U+FFFD first.
template <typename GetEscape>
std::string escape_characters(std::string_view text, const GetEscape& get_escape) {
  const std::string valid = utf8::replace_invalid(std::string(text));
  std::string escaped;
  for (auto next = valid.begin(); next != valid.end();) {
    const auto first = next;
    const std::string escape = get_escape(static_cast<char32_t>(utf8::next(next, valid.end())));
    escaped += escape.empty() ? std::string(first, next) : escape;
  }
  return escaped;
}

bool is_one_of(char32_t letter, std::string_view letters) {
  return letter < 0x80 && letters.contains(static_cast<char>(letter));
}

std::string escape_latex(std::string_view text) {
  const std::string escaped = escape_characters(text, [](char32_t letter) -> std::string {
    constexpr auto kCommands = std::to_array<std::pair<char32_t, const char*>>({{'\\', "textbackslash"},
                                                                                {'~', "textasciitilde"},
                                                                                {'^', "textasciicircum"},
                                                                                {'<', "textless"},
                                                                                {'>', "textgreater"},
                                                                                {'|', "textbar"},
                                                                                {'`', "textasciigrave"}});
    if (letter < ' ' || letter == 0x7F) return " ";
    if (letter == '"') return "\\texttt{\"}";
    if (is_one_of(letter, "#$%&_{}")) return {'\\', static_cast<char>(letter)};
    // After a line break or a rule, a bracket or a star would start an optional argument.
    if (is_one_of(letter, "[]*")) return {'{', static_cast<char>(letter), '}'};
    if (letter >= U'α' && letter <= U'ω') return format_text("${}$", kGreekLetters[letter - U'α']);
    const auto* command = std::ranges::find(kCommands, letter, &std::pair<char32_t, const char*>::first);
    return command == kCommands.end() ? "" : format_text("\\{}{{}}", command->second);
  });
  // Two hyphens would join into a dash.
  std::string separated;
  for (const char letter : escaped)
    separated += letter == '-' && separated.ends_with('-') ? "{}-" : std::string(1, letter);
  return separated;
}

std::string escape_markdown(std::string_view text) {
  return escape_characters(text, [](char32_t letter) -> std::string {
    if (letter < ' ') return " ";
    return is_one_of(letter, "\\`*_[]<>|&~$") ? std::string{'\\', static_cast<char>(letter)} : "";
  });
}

std::string escape_xml(std::string_view text) {
  return escape_characters(text, [](char32_t letter) -> std::string {
    if (is_one_of(letter, "&<>\"\n\t")) return format_text("&#{};", static_cast<int>(letter));
    // XML 1.0 cannot hold these at all.
    return letter < ' ' || letter == 0xFFFE || letter == 0xFFFF ? "\uFFFD" : "";
  });
}

/// Writes the cells of one table in either format.
class TableWriter {
 public:
  explicit TableWriter(DocumentFormat format) : is_latex_(format == DocumentFormat::latex) {}

  [[nodiscard]] std::string escape_text(std::string_view text) const {
    return is_latex_ ? escape_latex(text) : escape_markdown(text);
  }
  [[nodiscard]] std::string format_digits(std::string digits) const {
    if (!is_latex_) return digits;
    if (const std::size_t exponent = digits.find('e'); exponent != std::string::npos)
      return format_text("${}\\times 10^{{{}}}$", digits.substr(0, exponent),
                         std::stoi(digits.substr(exponent + 1)));
    return digits.starts_with('-') ? digits.replace(0, 1, "$-$") : digits;
  }
  [[nodiscard]] std::string format_missing() const { return is_latex_ ? "--" : "–"; }

  /// `alignments` has an l, c or r for each column.
  void begin_table(const std::string& alignments, const Texts& titles) {
    if (is_latex_) {
      text += format_text("\\begin{{tabular}}{{{}}}\n\\toprule\n", alignments);
      return add_header(titles);
    }
    add_row(titles);
    Texts rules;
    for (const char alignment : alignments)
      rules.emplace_back(alignment == 'l' ? ":--" : alignment == 'c' ? ":-:" : "--:");
    add_row(rules);
  }
  /// A title with a line feed takes two rows.
  void add_header(Texts titles) {
    Texts second_lines;
    for (std::string& title : titles) {
      const std::size_t end = std::min(title.find('\n'), title.size());
      second_lines.emplace_back(trim(std::string_view(title).substr(end)));
      title.resize(end);
    }
    add_row(titles);
    if (!std::ranges::all_of(second_lines, &std::string::empty)) add_row(second_lines);
    text += "\\midrule\n";
  }
  /// `spacing` is LaTeX's extra space below the row.
  void add_row(const Texts& cells, std::string_view spacing = "") {
    text += is_latex_ ? format_text("{} \\\\{}\n", join(cells, " & "), spacing)
                      : "| " + join(cells, " | ") + " |\n";
  }
  void end_table() { text += is_latex_ ? "\\bottomrule\n\\end{tabular}\n" : ""; }

  std::string text;

 private:
  bool is_latex_;
};

/// The cells of one metric: the same number of decimals for every method, and shares as percentages.
struct SummaryColumn {
  std::string title;
  Texts means;
  Texts intervals;
};

SummaryColumn format_summary_column(const MethodSummary& summary, std::size_t metric,
                                    const TableWriter& writer, bool is_latex) {
  const std::string& name = summary.metrics[metric];
  const std::vector<MethodScore>& scores = summary.scores[metric];
  const bool is_percent = name == "distinct_share" || std::ranges::any_of(scores, &MethodScore::is_share);
  double largest = 0;
  for (const MethodScore& score : scores) largest = std::fmax(largest, std::abs(score.estimate.value));
  constexpr double kMinPrintedValue = 1e-8;
  const int decimals = is_percent ? 1
                       : largest >= kMinPrintedValue
                           ? std::clamp(2 - static_cast<int>(std::floor(std::log10(largest))), 0, 8)
                           : 0;
  const auto format_value = [&](double value) {
    std::string digits = format_text("{:.{}f}", is_percent ? 100 * value : value, decimals);
    if (digits.find_first_not_of("-0.") == std::string::npos && digits.starts_with('-')) digits.erase(0, 1);
    return writer.format_digits(digits);
  };
  const auto* title =
      std::ranges::find(kMetricTitles, name, &std::pair<std::string_view, std::string_view>::first);
  SummaryColumn column{writer.escape_text(std::string(title == kMetricTitles.end() ? name : title->second) +
                                          (is_percent ? " (%)" : ""))};
  if (const std::size_t space = column.title.rfind(' '); is_latex && space != std::string::npos)
    column.title[space] = '\n';
  const std::optional<std::size_t> best = summary.find_best_method(metric);
  for (std::size_t method = 0; method < scores.size(); ++method) {
    const Estimate& estimate = scores[method].estimate;
    std::string mean = is_missing(estimate.value) ? writer.format_missing() : format_value(estimate.value);
    if (method == best) mean = is_latex ? format_text("\\textbf{{{}}}", mean) : format_text("**{}**", mean);
    column.means.push_back(std::move(mean));
    column.intervals.push_back(is_missing(estimate.low) ? ""
                                                        : format_text("[{}, {}]", format_value(estimate.low),
                                                                      format_value(estimate.high)));
  }
  return column;
}

/// The most metrics that fit the 345 pt of an article beside the names. Further ones start a new block.
std::size_t count_fitting_columns(const MethodSummary& summary, std::span<const SummaryColumn> columns) {
  constexpr double kTextWidth = 345;
  constexpr double kLetterWidth = 4.9;
  constexpr double kIntervalLetterWidth = 3.5;
  constexpr double kColumnGap = 8;
  const auto get_max_length = [](const auto& texts) {
    return std::ranges::max(texts | std::views::transform(std::ranges::size));
  };
  const double first_width =
      kLetterWidth * (std::max(get_max_length(summary.methods), 6UZ) + 4) + 2 * kColumnGap;
  for (std::size_t block_count = 1;; ++block_count) {
    Numbers widths((columns.size() + block_count - 1) / block_count);
    for (std::size_t index = 0; index < columns.size(); ++index) {
      double& width = widths[index % widths.size()];
      width = std::max({width, kColumnGap + kLetterWidth * get_max_length(split(columns[index].title, '\n')),
                        kColumnGap + kIntervalLetterWidth * get_max_length(columns[index].intervals)});
    }
    if (widths.size() <= 2 || std::ranges::fold_left(widths, first_width, std::plus()) <= kTextWidth)
      return widths.size();
  }
}

std::string make_summary_caption(const MethodSummary& summary) {
  Texts sentences{
      "Means with 95% intervals, across runs where a method has several and else across levels. Bold is "
      "better than every other method at p < 0.05, adjusted by Holm's method."};
  sentences.append_range(summary.notes);
  return join(sentences, " ");
}

}  // namespace

std::optional<DocumentFormat> find_document_format(const std::filesystem::path& path) {
  const std::string extension = to_lower_case(path.extension().string());
  if (extension == ".tex") return DocumentFormat::latex;
  return extension == ".md" || extension == ".markdown" ? std::optional(DocumentFormat::markdown)
                                                        : std::nullopt;
}

std::string format_summary(const MethodSummary& summary, DocumentFormat format) {
  const bool is_latex = format == DocumentFormat::latex;
  TableWriter writer(format);
  if (is_latex) {
    writer.text = format_text(
        "% Needs \\usepackage{{booktabs}}. For the caption:\n% "
        "{}\n{{\\small\\setlength{{\\tabcolsep}}{{4pt}}%\n",
        escape_latex(make_summary_caption(summary)));
  }
  std::vector<SummaryColumn> all_columns;
  all_columns.reserve(summary.metrics.size());
  for (std::size_t metric = 0; metric < summary.metrics.size(); ++metric)
    all_columns.push_back(format_summary_column(summary, metric, writer, is_latex));
  const std::size_t width = is_latex ? count_fitting_columns(summary, all_columns) : all_columns.size();
  for (std::size_t first = 0; first < all_columns.size(); first += width) {
    const auto columns = std::span(all_columns).subspan(first) | std::views::take(width);
    Texts titles{"Method", "Runs"};
    for (const SummaryColumn& column : columns) titles.push_back(column.title);
    if (first == 0) {
      writer.begin_table("lr" + std::string(width, 'c'), titles);
    } else {
      writer.text += "\\midrule\n";
      writer.add_header(titles);
    }
    for (std::size_t method = 0; method < summary.methods.size(); ++method) {
      Texts cells{writer.escape_text(summary.methods[method]), std::to_string(summary.run_counts[method])};
      Texts intervals(2);
      for (const SummaryColumn& column : columns) {
        const std::string& interval = column.intervals[method];
        cells.push_back(column.means[method] + (is_latex || interval.empty() ? "" : " " + interval));
        intervals.push_back(interval.empty() ? "" : format_text("{{\\scriptsize {}}}", interval));
      }
      writer.add_row(cells, "[-3pt]");
      if (is_latex) writer.add_row(intervals, method + 1 < summary.methods.size() ? "[2pt]" : "");
    }
  }
  writer.end_table();
  return writer.text +
         (is_latex ? "}\n" : format_text("\n{}\n", escape_markdown(make_summary_caption(summary))));
}

std::string format_table(const Table& table, DocumentFormat format) {
  TableWriter writer(format);
  if (format == DocumentFormat::latex) writer.text = "% Needs \\usepackage{booktabs}.\n";
  std::string alignments;
  Texts cells;
  for (const Column& column : table.columns()) {
    alignments += column.is_numeric() ? 'r' : 'l';
    cells.push_back(writer.escape_text(column.name));
  }
  writer.begin_table(alignments, cells);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::ranges::transform(table.columns(), cells.begin(), [&](const Column& column) {
      if (!column.is_numeric()) return writer.escape_text(column.text(row));
      const double value = column.numbers()[row];
      if (is_missing(value)) return writer.format_missing();
      return writer.format_digits(std::abs(value) >= 100 ? format_text("{:.0f}", value)
                                                         : format_text("{:.3g}", value));
    });
    writer.add_row(cells);
  }
  writer.end_table();
  return writer.text;
}

std::string format_junit(const CheckResult& result) {
  // A rule that is given twice has its faults twice, and its test cases then share them.
  std::map<std::pair<std::string, std::string>, std::string> fault_lists;
  for (std::size_t row = 0; row < result.faults.rows(); ++row) {
    const auto get_cell = [&](const char* name) { return result.faults.column(name).text(row); };
    if (get_cell("level").empty()) continue;
    const std::string detail = get_cell("detail").empty() ? get_cell("value") : get_cell("detail");
    fault_lists[{get_cell("set"), get_cell("rule")}] +=
        escape_xml(format_text("{}: {}", get_cell("level"), detail)) + '\n';
  }
  const auto get_cell = [&](const char* name, std::size_t row) {
    return result.summary.column(name).text(row);
  };
  std::string suites;
  std::size_t total_failure_count = 0;
  for (std::size_t row = 0; row < result.summary.rows();) {
    const std::string set = get_cell("set", row);
    const std::size_t first_row = row;
    std::string cases;
    std::size_t failure_count = 0;
    for (; row < result.summary.rows() && get_cell("set", row) == set; ++row) {
      cases += format_text(R"(    <testcase classname="{}" name="{}" time="0")", escape_xml(set),
                           escape_xml(get_cell("rule", row)));
      if (get_cell("result", row) == "pass") {
        cases += "/>\n";
        continue;
      }
      ++failure_count;
      cases += format_text(">\n      <failure type=\"rule\" message=\"{}\">{}</failure>\n    </testcase>\n",
                           escape_xml(get_cell("detail", row)), fault_lists[{set, get_cell("rule", row)}]);
    }
    total_failure_count += failure_count;
    suites += format_text(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" time=\"0\">\n{}  </testsuite>\n",
        escape_xml(set), row - first_row, failure_count, cases);
  }
  return format_text(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"levelscope check\" tests=\"{}\" "
      "failures=\"{}\" errors=\"0\">\n{}</testsuites>\n",
      result.summary.rows(), total_failure_count, suites);
}

}  // namespace levelscope
