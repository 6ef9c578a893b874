#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <string_view>

#include "io/formats/reader.hpp"
#include "io/tables/table_reader.hpp"
#include "io/text/grid_extractor.hpp"

// The parsers as the fuzzer and the tests that replay its corpus call them.
namespace levelscope::fuzz {

inline void require_sound(const Level& level) {
  const bool is_sound = level.width > 0 && level.height > 0 &&
                        level.cells.size() == static_cast<std::size_t>(level.width) * level.height &&
                        std::ranges::max(level.cells) < level.symbols.size() &&
                        std::set(level.symbols.begin(), level.symbols.end()).size() == level.symbols.size() &&
                        std::ranges::is_sorted(level.padded_cells) &&
                        (level.padded_cells.empty() || level.padded_cells.back() < level.cells.size());
  if (!is_sound) std::abort();
}

/// The input's size selects the options, so that the fuzzer covers each.
inline io::ParseOptions choose_options(std::size_t size) {
  constexpr std::array kGames{"", "maze", "generic", "mario", "sokoban"};
  return {.layers = size % 7 == 0 ? Texts{"all"} : Texts(),
          .game = find_builtin_game(kGames[size % kGames.size()]),
          .joins_world = size % 2 == 0,
          .collects_hints = size % 3 == 0};
}

/// A form feed ends the file. What follows it is the content of every file that this one refers to.
template <io::Reader kReader>
void parse_levels(std::string_view bytes) {
  const io::ParseOptions options = choose_options(bytes.size());
  const bool is_binary = kReader == io::read_npy || kReader == io::read_npz || kReader == io::read_image;
  const std::string_view file = is_binary ? bytes : bytes.substr(0, bytes.find('\f'));
  ByteStream stream(file);
  const auto check_level = [](io::RawLevel&& raw) {
    if (raw.is_malformed()) return;
    require_sound(raw.level);
    if (!raw.counts.empty() && raw.counts != count_symbols(raw.level)) std::abort();
    static const Game kWithoutSpaces{.kinds = {{.symbols = {"-"}, .roles = role::kEmpty}}};
    io::fill_short_rows(raw, kWithoutSpaces);
    require_sound(raw.level);
  };
  io::Source source{stream, options, check_level, [&](std::string_view, bool) {
                      return ByteStream(bytes.substr(std::min(file.size() + 1, bytes.size())));
                    }};
  kReader(source);
}

inline void parse_table(std::string_view bytes) {
  ByteStream stream(bytes);
  bytes.starts_with('[') ? io::read_json_table(stream) : io::read_csv_table(bytes, {.threads = 1});
}

struct Parser {
  std::string_view name;  ///< Also that of its directory in corpus/.
  /// Returns or throws Error, whatever the bytes.
  void (*parse)(std::string_view bytes);
};

inline constexpr std::array kParsers{Parser{"text", parse_levels<io::read_text>},
                                     Parser{"sokoban", parse_levels<io::read_sokoban>},
                                     Parser{"moving_ai", parse_levels<io::read_moving_ai>},
                                     Parser{"horn", parse_levels<io::read_horn>},
                                     Parser{"csv", parse_levels<io::read_csv>},
                                     Parser{"json", parse_levels<io::read_json>},
                                     Parser{"json_map", parse_levels<io::read_json>},
                                     Parser{"npy", parse_levels<io::read_npy>},
                                     Parser{"npz", parse_levels<io::read_npz>},
                                     Parser{"xml", parse_levels<io::read_xml>},
                                     Parser{"tiled_world", parse_levels<io::read_tiled_world>},
                                     Parser{"godot", parse_levels<io::read_godot_scene>},
                                     Parser{"image", parse_levels<io::read_image>},
                                     Parser{"table", parse_table}};

}  // namespace levelscope::fuzz
