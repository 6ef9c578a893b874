#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "levelscope/analysis/check.hpp"
#include "levelscope/analysis/diff.hpp"
#include "levelscope/analysis/summarize.hpp"

// Results as parts of other people's documents. Names in them stay text, whatever characters they hold.
namespace levelscope {

/// A GitHub-flavoured table, or a booktabs `tabular` for \input.
enum class DocumentFormat { markdown, latex };

/// For the extensions .md, .markdown and .tex.
std::optional<DocumentFormat> find_document_format(const std::filesystem::path& path);

/// A row for each method and a column for each metric. A mean is bold if MethodSummary::find_best_method.
std::string format_summary(const MethodSummary& summary, DocumentFormat format);
/// Any table, with numbers rounded to three significant digits.
std::string format_table(const Table& table, DocumentFormat format);

/// A test suite for each set, and a test case for each rule.
std::string format_junit(const CheckResult& result);

/// One self-contained page that shows each level before and after.
std::string make_diff_page(const Diff& diff, const Context& context = {});

}  // namespace levelscope
