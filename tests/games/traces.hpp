// Runs recorded from the Mario AI Framework. traces/README.md gives the format.
#pragma once

#include <zlib.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "levelscope/games/mario/run.hpp"

namespace levelscope::test {

inline std::vector<std::string> lines_of(std::istream&& text) {
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

inline mario::TileMap read_stage(const std::filesystem::path& file) {
  return mario::TileMap(lines_of(std::ifstream(file)));
}

inline std::vector<std::filesystem::path> files_in(const std::filesystem::path& directory) {
  std::vector<std::filesystem::path> files{std::filesystem::directory_iterator(directory), {}};
  std::ranges::sort(files);
  return files;
}

struct Trace {
  std::string level;
  mario::Rules rules;
  std::vector<mario::Buttons> buttons;  ///< without the idle step
  std::vector<std::string> steps;       ///< the step lines, the idle one first
  std::string end;
};

inline std::string read_gzip(const std::filesystem::path& file) {
  gzFile stream = gzopen(file.c_str(), "rb");
  if (stream == nullptr) throw std::runtime_error("cannot open " + file.string());
  std::string text;
  std::array<char, 1U << 16U> block{};
  for (int size = 0; (size = gzread(stream, block.data(), block.size())) > 0;)
    text.append(block.data(), size);
  gzclose(stream);
  return text;
}

inline Trace read_trace(const std::filesystem::path& file) {
  constexpr int kHeaderLines = 6;
  const std::vector<std::string> lines = lines_of(std::istringstream(read_gzip(file)));
  const auto after_space = [](const std::string& line) { return line.substr(line.find(' ') + 1); };
  Trace trace{.level = after_space(lines.at(1)),
              .rules = mario::make_rules({}, {.parameters = {{"mode", after_space(lines.at(2))},
                                                             {"time_limit", after_space(lines.at(3))}}}),
              .steps = {lines.begin() + kHeaderLines, lines.end() - 1},
              .end = lines.back()};
  for (std::size_t step = 1; step < trace.steps.size(); ++step) {
    trace.buttons.push_back(mario::parse_token(after_space(trace.steps[step]).substr(0, 5)).value());
  }
  return trace;
}

}  // namespace levelscope::test
