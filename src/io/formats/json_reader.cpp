// Levels in JSON and JSON Lines. A file is a level, a list of levels, or records that each hold one. Each
// record and each item of a list is a sample, which fails on its own.

#include <algorithm>
#include <utility>

#include "io/formats/json_grid.hpp"
#include "io/formats/layers.hpp"
#include "io/formats/one_hot.hpp"
#include "io/formats/record_fields.hpp"
#include "io/maps/json_maps.hpp"
#include "io/text/grid_extractor.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// A file is taken for another kind after so many records that have neither a level nor a model's output.
constexpr std::size_t kMaxRecordsSearched = 16;
/// Of JSON within the strings of JSON.
constexpr int kMaxEmbeddingDepth = 2;
constexpr std::size_t kMaxEmbeddedValuesTried = 64;

class JsonLevelReader {
 public:
  JsonLevelReader(Source& source, Emit emit, int depth = 0)
      : source_(source), emit_(std::move(emit)), depth_(depth) {}

  void read_file() {
    JsonSplitter splitter(source_.bytes);
    if (splitter.peek() == 0) fail("the file is empty");
    const std::string_view head = source_.bytes.head();
    const std::size_t role = std::min(head.find("\"role\""), head.find("\"from\""));
    const bool is_chat = role < head.find('}') && role < head.find('[', 1);
    has_escaped_lines_ = head.contains("\\n");
    while (splitter.peek() != 0) {
      if (!is_chat && splitter.take('[')) {
        read_stack([&] { read_outer_list(splitter); });
        continue;
      }
      const std::string_view text = splitter.next_value(true);
      line_ = splitter.line();
      const std::optional<Json> value = parser_.try_parse(text);
      if (!value) {
        reject_invalid_value(std::string(text), splitter);
      } else if (read_editor_json(*value, source_)) {
        ++sample_count_;
      } else if (get_speaker(*value) != Speaker::other) {
        read_sample([&] { read_value(*value, true); });
      }
    }
    finish();
  }

  void read_record_text(const JsonRecord& record) {
    line_ = record.line;
    read_sample([&] { read_value(parser_.parse(record.text), true); });
  }

  void finish() {
    // Failed answers are samples even without a level among them.
    if (has_output_ && pending_.size() > (source_.is_given_directly ? 0 : 1)) return release_pending();
    if (sample_count_ == 0) throw NotALevel(pending_.empty() ? "a chat without an answer" : first_other_);
  }

  /// The samples of the JSON values that start a text or a line of it. Empty if none is a level.
  std::vector<RawLevel> read_embedded_values(std::string_view text, bool allows_lists) {
    std::vector<RawLevel> samples;
    JsonLevelReader inner(source_, [&](RawLevel&& raw) { samples.push_back(std::move(raw)); }, depth_ + 1);
    std::size_t failure_count = depth_ < kMaxEmbeddingDepth ? 0 : kMaxEmbeddedValuesTried;
    bool is_block_start = true;
    for (text = trim(text); !text.empty() && failure_count < kMaxEmbeddedValuesTried; text = trim(text)) {
      const std::string_view line = text.substr(0, text.find('\n'));
      const std::size_t bracket = line.find_first_of("[{");
      const std::string_view label = trim(line.substr(0, bracket));
      const bool has_label =
          bracket != kNotFound && contains_word(label) && (label.ends_with(':') || label.ends_with('='));
      std::size_t size = has_label ? bracket : line.size();
      if (bracket == 0 && (text.starts_with('{') || (is_block_start && allows_lists))) {
        const std::size_t value_size = inner.read_embedded_value(text);
        failure_count += value_size == 0 ? 1 : 0;
        size = value_size == 0 ? size : value_size;
      }
      is_block_start =
          is_fence(text.substr(0, size)) || trim(text.substr(0, size)).ends_with(':') || has_label;
      text.remove_prefix(size);
    }
    if (std::ranges::all_of(samples, &RawLevel::is_malformed)) samples.clear();
    return samples;
  }

 private:
  /// Only a line of JSON Lines fails without its file.
  void reject_invalid_value(const std::string& text, JsonSplitter& splitter) {
    const bool is_line =
        text.starts_with('{') && !text.contains('\n') && (splitter.peek() == '{' || splitter.peek() == 0);
    const auto parse = [&] { parser_.parse(text, line_); };
    is_line ? read_sample(parse) : parse();
  }

  /// Returns the size of the value that starts the text; 0 if it is no JSON or holds no level.
  std::size_t read_embedded_value(std::string_view text) {
    try {
      ByteStream bytes(text);
      std::string json(JsonSplitter(bytes).next_value());
      if (!json.contains('"')) std::ranges::replace(json, '\'', '"');  // A Python literal.
      const std::optional<Json> value = parser_.try_parse(json);
      if (!value) return 0;
      fields_.clear();
      read_value(*value, true);
      return json.size();
    } catch (const Error&) {
      return 0;
    }
  }

  /// Samples without a level are held back until one has a level, since the file may be of another kind.
  template <typename Read>
  void read_sample(Read read) {
    const std::size_t field_count = fields_.size();
    try {
      read();
    } catch (const NotALevel& other) {
      if (pending_.empty()) first_other_ = other.what();
      const bool is_unlike_records = std::string_view(other.what()).contains("list");
      if (sample_count_ == 0 && !has_output_ && (is_unlike_records || pending_.size() >= kMaxRecordsSearched))
        throw NotALevel(first_other_);
      RawLevel raw = attach_fields(
          fields_, {.problem = format_text("not a level but {}", other.what()), .first_line = line_});
      sample_count_ == 0 ? pending_.push_back(std::move(raw)) : emit_(std::move(raw));
    } catch (const Error& error) {
      emit({.problem = error.what(), .first_line = line_});
    }
    fields_.resize(field_count);
  }

  /// Calls `read` for the items of a list, which may be the slices of one one-hot level.
  template <typename Read>
  void read_stack(Read read) {
    OneHotFilter filter(emit_);
    Emit outer = std::exchange(emit_, [&](RawLevel&& raw) { filter.add(std::move(raw)); });
    try {
      read();
    } catch (const Error&) {
      emit_ = std::move(outer);
      throw;
    }
    emit_ = std::move(outer);
    filter.finish(source_.diagnostics);
  }

  /// Its items are the rows of one level, or samples.
  void read_outer_list(JsonSplitter& splitter) {
    if (splitter.take(']')) throw NotALevel("an empty list");
    std::optional<JsonRows> rows;
    std::string problem;
    bool is_first = true;
    do {
      const std::string_view text = splitter.next_value();
      line_ = splitter.line();
      const Json item = parser_.parse(text, line_);
      const bool is_answer =
          has_escaped_lines_ && item.is_string() && (text.size() == 2 || is_prose(std::string_view(item)));
      if (std::exchange(is_first, false) && is_json_row(item) && !is_answer) rows.emplace();
      if (!rows) read_sample([&] { read_value(item, false); });
      if (rows && problem.empty()) problem = add_outer_row(item, *rows);
    } while (splitter.more_items());
    if (!rows) return;
    if (!problem.empty()) line_ = problem_line_;
    read_sample([&] { problem.empty() ? emit(rows->finish(source_)) : throw Error(problem); });
  }

  std::string add_outer_row(Json row, JsonRows& rows) {
    try {
      rows.add_row(row);
      return "";
    } catch (const Error& error) {
      if (dynamic_cast<const NotALevel*>(&error) != nullptr && sample_count_ == 0) throw;
      problem_line_ = line_;
      return error.what();
    }
  }

  void read_value(Json value, bool may_be_list) {
    if (value.is_object()) return read_record(value, may_be_list);
    if (value.is_string()) return read_string(std::string_view(value));
    if (is_transcript(value)) return read_transcript(JsonList(value));
    const auto first = get_first_item(value);
    if (!first) throw NotALevel(value.is_null() ? "null" : "a list of numbers, such as a latent vector");
    if (is_json_row(*first) && (!first->is_string() || is_json_grid(value, true) || is_json_row(value))) {
      JsonRows rows;
      rows.add_rows(JsonList(value));
      return emit(rows.finish(source_));
    }
    if (!first->is_array() && !first->is_object() && !first->is_string())
      throw NotALevel("a list of numbers");
    if (!may_be_list && JsonList(value).size() > 1)
      throw NotALevel("lists nested deeper than a stack of levels; if they are one-hot, take the argmax");
    if (is_in_turn_) return read_parts(JsonList(value), [](Json) { return true; });
    read_stack([&] {
      for (const Json item : JsonList(value)) read_sample([&] { read_value(item, false); });
    });
  }

  /// Reads the selected items that hold levels. All items are one sample, which fails only if none does.
  template <typename Select>
  void read_parts(JsonList items, Select select) {
    const std::size_t sample_count = sample_count_;
    for (const Json item : items) {
      const std::size_t field_count = fields_.size();
      try {
        if (select(item)) read_value(item, true);
      } catch (const NotALevel&) {
        fields_.resize(field_count);
      }
    }
    if (sample_count_ == sample_count) throw NotALevel("an answer without a grid");
  }

  /// Only the assistant's turns hold levels. The turn before each is its `prompt`.
  void read_transcript(JsonList turns) {
    has_output_ = true;
    const bool has_prompt = std::ranges::contains(fields_, "prompt", &LevelField::name);
    read_parts(turns, [&](Json turn) {
      if (get_speaker(turn) == Speaker::other && !has_prompt)
        fields_.push_back({"prompt", std::string(get_turn_text(turn))});
      return get_speaker(turn) == Speaker::assistant;
    });
  }

  void read_string(std::string_view text) {
    std::vector<RawLevel> samples = extract_samples(text, source_);
    if (samples.empty()) throw NotALevel("text without a grid");
    if (samples.size() > 1)
      source_.add_diagnostic("a sample has several grids, each of which is read as a level");
    for (RawLevel& raw : samples) emit(std::move(raw));
  }

  std::vector<RawLevel> extract_samples(std::string_view answer, Source& source) {
    std::string_view text = remove_preamble(answer, fields_);
    std::vector<RawLevel> samples =
        text.contains('{') ? read_embedded_values(text, false) : std::vector<RawLevel>();
    if (!samples.empty()) return samples;
    std::string unescaped;
    if (!text.contains('\n') && !trim(text).starts_with('[')) {
      for (std::size_t index = 0; index < text.size(); ++index)
        unescaped += text.substr(index).starts_with("\\n") ? (++index, '\n') : text[index];
      text = unescaped;
    }
    const std::size_t last_line =
        is_truncated_ ? 1 + std::ranges::count(text.substr(0, text.find_last_not_of(" \t\r\n") + 1), '\n')
                      : 0;
    try {
      ByteStream bytes(text);
      extract_grids(bytes, TextKind::sample, source, [&](RawLevel&& raw) {
        if (raw.is_malformed())
          raw.problem = format_text("line {} of its text: {}", raw.first_line, raw.problem);
        if (!raw.is_malformed() && is_truncated_ && raw.first_line + raw.level.height > last_line)
          raw = {.problem = "the answer reached the token limit inside its grid"};
        raw.first_line = raw.is_malformed() ? line_ : 0;
        samples.push_back(std::move(raw));
      });
    } catch (const NotALevel&) {
      return text.contains('[') ? read_embedded_values(text, true) : samples;
    } catch (const LineError& error) {
      fail("line {} of its text: {}", error.line(), error.what());
    }
    return samples;
  }

  /// Whether a value is a level, or has levels in it. Strings are searched for grids only if `is_thorough`.
  bool holds_levels(Json value, bool is_named, bool is_thorough) {
    if (value.is_object()) {
      if (get_speaker(value) == Speaker::other) return false;
      for (const auto field : simdjson::dom::object(value)) {
        if (field_holds_levels(value, field, is_thorough)) return true;
      }
      return false;
    }
    if (value.is_string()) {
      if (!(is_named ? may_hold_grid(std::string_view(value)) : has_lines(value))) return false;
      return !is_thorough || has_grid(std::string_view(value));
    }
    const auto first = get_first_item(value);
    if (!first || is_json_grid(value, is_named)) return first.has_value();
    if (first->is_array()) return !is_json_row(*first) && holds_levels(*first, is_named, is_thorough);
    if (first->is_object() && is_named && !is_thorough) return true;
    std::size_t item_count = 0;
    for (const Json item : JsonList(value)) {
      if (holds_levels(item, false, is_thorough)) return true;
      if (++item_count > kMaxRecordsSearched && !is_transcript(value)) break;
    }
    return false;
  }

  bool has_grid(std::string_view text) {
    ParseOptions options{.game = source_.options.game};
    Source scratch{.bytes = source_.bytes, .options = options};
    try {
      return !extract_samples(text, scratch).empty();
    } catch (const Error&) {
      return true;
    }
  }

  [[nodiscard]] int get_rank(std::string_view key) const {
    if (std::ranges::contains(source_.options.layers, key)) return 0;
    const int rank = get_field_rank(key);
    return rank == field_rank::kUnnamed && std::ranges::contains(level_keys_, key) ? rank - 1 : rank;
  }

  bool field_holds_levels(Json record, simdjson::dom::key_value_pair field, bool is_thorough) {
    if (!field.value.is_string() && !field.value.is_array() && !field.value.is_object()) return false;
    const int rank = get_rank(field.key);
    const bool is_named = rank < field_rank::kUnnamed;
    if (rank == field_rank::kNever) return false;
    return holds_levels(field.value, is_named, is_thorough) ||
           read_flat_grid(record, field.value, is_named && rank != field_rank::kOutput);
  }

  /// Whether the field is where a model answered, or where earlier records had their level.
  [[nodiscard]] bool is_answer_field(simdjson::dom::key_value_pair field) const {
    if (field.value.is_number() || field.value.is_bool()) return false;
    if (std::ranges::contains(level_keys_, field.key) || is_transcript(field.value))
      return get_rank(field.key) < field_rank::kNever;
    return field.value.is_string() && get_rank(field.key) == field_rank::kOutput &&
           (std::string_view(field.value).empty() || is_prose(std::string_view(field.value)));
  }

  void read_record(Json record, bool may_be_list) {
    const simdjson::dom::object object(record);
    std::vector<simdjson::dom::key_value_pair> found;
    std::optional<simdjson::dom::key_value_pair> answer;
    for (const auto field : object) {
      if (field_holds_levels(record, field, false)) found.push_back(field);
      if (is_answer_field(field) && (!answer || get_rank(field.key) < get_rank(answer->key))) answer = field;
    }
    if (found.size() > 1 || (found.size() == 1 && answer && answer->key != found[0].key))
      std::erase_if(found, [&](const auto& field) { return !field_holds_levels(record, field, true); });
    // A failed answer is not replaced by another grid of the record.
    const auto is_answer = [&](const auto& field) { return field.key == answer->key; };
    if (answer && std::ranges::none_of(found, is_answer)) {
      std::erase_if(found, [&](const auto& field) { return get_rank(field.key) > get_rank(answer->key); });
      if (found.empty()) found.push_back(*answer);
      has_output_ = true;
    }
    const auto is_input = [&](const auto& field) { return get_rank(field.key) == field_rank::kInput; };
    if (std::ranges::any_of(found, is_input)) {
      for (const auto field : object) {
        if ((field.value.is_string() || field.value.is_null()) && get_rank(field.key) <= field_rank::kOutput)
          std::erase_if(found, is_input);
      }
    }
    if (found.size() > 1) add_failed_members(object, found);
    std::vector<std::string> names;
    names.reserve(found.size());
    for (const auto& field : found) names.emplace_back(field.key);
    const bool is_turn = is_in_turn_ || get_speaker(record) != Speaker::none;
    if (!is_turn) append_record_fields(record, names, fields_);
    if (found.empty())
      throw NotALevel("a record without a grid of tiles, such as a legend, settings or a table");

    const ScopedFlag turn(is_in_turn_, is_turn);
    const ScopedFlag truncation(is_truncated_, is_truncated_ ||
                                                   read_text_field(record, "finish_reason") == "length" ||
                                                   read_text_field(record, "stop_reason") == "max_tokens");
    const std::vector<std::size_t> chosen =
        choose_fields(names, may_be_list && names.size() == object.size());
    for (const std::size_t index : chosen) {
      const auto [key, value] = found[index];
      const std::size_t field_count = fields_.size();
      const auto read_field = [&] {
        std::optional<RawLevel> flat = read_flat_grid(record, value, get_rank(key) != field_rank::kOutput);
        flat ? emit(std::move(*flat)) : read_value(value, true);
      };
      chosen.size() > 1 ? read_sample(read_field) : read_field();
      fields_.resize(field_count);
      if (level_keys_.size() < kMaxRecordsSearched && !std::ranges::contains(level_keys_, key))
        level_keys_.emplace_back(key);
    }
  }

  /// In an object of samples by name, such as sample_1 and sample_2, a string without a grid is a failed one.
  static void add_failed_members(simdjson::dom::object object,
                                 std::vector<simdjson::dom::key_value_pair>& found) {
    const auto get_pattern = [](const auto& field) { return remove_digits(std::string(field.key)); };
    const bool is_numbered =
        std::ranges::count(found, get_pattern(found[0]), get_pattern) == std::ssize(found);
    std::vector<simdjson::dom::key_value_pair> members;
    auto next = found.begin();
    for (const auto field : object) {
      const bool is_found = next != found.end() && next->key == field.key;
      const bool is_answer = field.value.is_string() && is_prose(std::string_view(field.value));
      if (!is_numbered && (get_field_rank(field.key) != field_rank::kUnnamed || !(is_found || is_answer) ||
                           !found[0].value.is_string()))
        return;
      if (is_found || (is_answer && (!is_numbered || get_pattern(field) == get_pattern(found[0]))))
        members.push_back(field);
      next += is_found ? 1 : 0;
    }
    // More words than levels are a description.
    if (members.size() < 2 * found.size()) found = std::move(members);
  }

  /// All of level1, level2..., and all if `has_only_levels` and none has a telling name; else the best.
  std::vector<std::size_t> choose_fields(const std::vector<std::string>& names, bool has_only_levels) {
    const bool is_requested = std::ranges::any_of(source_.options.layers, [&](const std::string& layer) {
      return std::ranges::contains(names, layer);
    });
    if (names.size() == 1 && (is_requested || source_.options.layers.empty() || is_in_turn_ || depth_ > 0))
      return {0};
    const auto best = std::ranges::min_element(names, {}, get_field_rank);
    const bool is_numbered =
        std::ranges::count(names, remove_digits(names[0]), remove_digits) == std::ssize(names);
    const bool is_by_name = has_only_levels && std::ranges::count(names, field_rank::kUnnamed,
                                                                  get_field_rank) == std::ssize(names);
    if (!source_.options.layers.empty() || (!is_numbered && !is_by_name))
      return choose_or_name_layer(names, best - names.begin(), "field", source_);
    if (!is_numbered) source_.add_diagnostic("read a level from each field; `layer=` picks one");
    return choose_layers(names, {"all"}, "field");
  }

  void release_pending() {
    for (RawLevel& earlier : std::exchange(pending_, {})) emit_(std::move(earlier));
  }

  void emit(RawLevel&& raw) {
    ++sample_count_;
    release_pending();
    emit_(attach_fields(fields_, std::move(raw)));
  }

  struct ScopedFlag {
    ScopedFlag(bool& target, bool value) : flag(target), previous(std::exchange(target, value)) {}
    ~ScopedFlag() { flag = previous; }
    bool& flag;
    bool previous;
  };

  Source& source_;
  Emit emit_;
  int depth_;
  JsonParser parser_;
  std::vector<LevelField> fields_;       ///< Of the records around the current value, the outermost first.
  std::vector<std::string> level_keys_;  ///< Where earlier records had their levels.
  std::vector<RawLevel> pending_;
  std::string first_other_;
  std::size_t sample_count_ = 0;
  std::size_t line_ = 0;
  std::size_t problem_line_ = 0;
  bool has_output_ = false;
  bool has_escaped_lines_ = false;
  bool is_in_turn_ = false;
  bool is_truncated_ = false;
};

}  // namespace

bool looks_like_json(std::string_view head) {
  head = trim(head);
  if (head.starts_with('{')) return trim(head.substr(1)).starts_with('"') && head.contains(':');
  const std::size_t first_value = head.find_first_not_of("[ \t\r\n");
  if (!head.starts_with('[') || first_value == std::string_view::npos) return false;
  const std::string_view rest = head.substr(first_value);
  if (rest.starts_with('"') || rest.starts_with('{'))
    return rest.find("\",") < 4096 || rest.find("\":") < 4096;
  const std::size_t after_number = rest.find_first_not_of("-0123456789.e");
  return after_number > 0 && after_number != std::string_view::npos && rest[after_number] == ',';
}

void read_json(Source& source) {
  source.bytes.begin_text();
  if (trim(source.bytes.head()).starts_with("```"))
    return read_text(source);  // A model's answer, saved as it came.
  JsonLevelReader(source, source.emit).read_file();
}

void read_json_records(const std::function<std::optional<JsonRecord>()>& get_next, Source& source) {
  JsonLevelReader reader(source, source.emit);
  while (const std::optional<JsonRecord> record = get_next()) reader.read_record_text(*record);
  reader.finish();
}

bool read_embedded_json(std::string_view text, Source& source) {
  std::vector<RawLevel> samples = JsonLevelReader(source, {}).read_embedded_values(text, true);
  if (!samples.empty()) source.record_repair(1, "read the JSON in it, and dropped the text around that");
  for (RawLevel& raw : samples) source.emit(std::move(raw));
  return !samples.empty();
}

}  // namespace levelscope::io
