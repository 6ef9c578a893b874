#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "levelscope/core/table.hpp"

// What is drawn for a person at a terminal.
namespace levelscope::cli {

/// The columns of the terminal on standard output.
std::size_t get_terminal_width();

/// Rounded and aligned. Columns that do not fit the width continue in further blocks below.
std::string aligned(const Table& table, std::size_t width);

/// Broken at spaces into lines of at most `width`, each begun with `indent`.
std::string wrapped(std::string_view text, std::size_t width, std::string_view indent);

/// Both write to standard error.
void show_log_message(std::string_view text);
void show_progress(std::string_view task, std::size_t done, std::size_t total);
/// Wipes the progress bar, if one is showing.
void clear_progress();

}  // namespace levelscope::cli
