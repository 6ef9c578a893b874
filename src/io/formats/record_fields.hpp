#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/json.hpp"

// What the fields of a JSON record are for.
namespace levelscope::io {

/// A record's level is read from the field of the lowest rank that holds one.
namespace field_rank {
inline constexpr int kOutput = 20;   ///< `completion`, `response`... Names such as `level` rank below it.
inline constexpr int kContent = 30;  ///< `messages`, `content`, `data`, `text`...
inline constexpr int kUnnamed = 50;
inline constexpr int kInput = 60;  ///< `example`, `input`, `reference`...
inline constexpr int kNever = 70;  ///< A prompt, a model's reasoning, or a legend.
}  // namespace field_rank
int get_field_rank(std::string_view key);

std::string remove_digits(std::string text);

enum class Speaker { none, assistant, other };
/// Of a turn of a chat. `none` for any other value.
Speaker get_speaker(Json value);
/// Whether a list holds the turns of a chat.
bool is_transcript(Json value);
/// The text of a turn, whose content is a string or a list of parts.
std::string_view get_turn_text(Json turn);

/// Whether a string may hold a grid: in lines, in escaped lines, in Sokoban's run lengths, or as JSON.
bool may_hold_grid(std::string_view text);
/// A model's answer without the prompt that it repeats and without its reasoning.
std::string_view remove_preamble(std::string_view text, const std::vector<LevelField>& fields);

struct FlatGridSize {
  std::size_t width = 0;
  std::size_t height = 0;
};
/// The size that the record gives for `cell_count` cells, under keys such as `width`, `n_cols` or `shape`.
std::optional<FlatGridSize> find_flat_grid_size(Json record, std::size_t cell_count);

/// Appends the record's numbers, booleans and strings, and those of its objects as `object.field`. It leaves
/// out the fields named in `level_keys`.
void append_record_fields(Json record, const std::vector<std::string>& level_keys,
                          std::vector<LevelField>& fields);

/// Puts `fields` before the sample's own. Of fields with one name, the last gives the value.
RawLevel attach_fields(const std::vector<LevelField>& fields, RawLevel&& raw);

}  // namespace levelscope::io
