#include "levelscope/core/corpus.hpp"

#include <algorithm>

namespace levelscope {

std::size_t Corpus::size() const {
  std::size_t count = 0;
  for (const LevelSet& set : sets) count += set.levels.size();
  return count;
}

std::vector<LevelRef> Corpus::levels() const {
  std::vector<LevelRef> all;
  all.reserve(size());
  for (const LevelSet& set : sets) {
    for (const Level& level : set.levels) all.push_back({&set, &level});
  }
  return all;
}

std::vector<GamePtr> list_games(const Corpus& corpus) {
  std::vector<GamePtr> games;
  for (const LevelSet& set : corpus.sets) {
    if (!std::ranges::contains(games, set.game)) games.push_back(set.game);
  }
  return games;
}

Table make_level_table(const Corpus& corpus) {
  const std::vector<LevelRef> levels = corpus.levels();
  Table table;
  table.add("set", levels, [](const LevelRef& ref) { return ref.set->name; });
  table.add("level", levels, [](const LevelRef& ref) { return ref.level->name; });
  return table;
}

void merge_field_type(std::vector<FieldType>& types, std::string_view name, bool is_numeric) {
  if (const auto type = std::ranges::find(types, name, &FieldType::name); type != types.end()) {
    type->is_numeric &= is_numeric;
  } else if (types.size() < kMaxFieldColumns) {
    types.push_back({std::string(name), is_numeric});
  }
}

namespace {

Column make_field_column(const FieldType& type, const std::vector<LevelRef>& levels) {
  Numbers numbers(type.is_numeric ? levels.size() : 0, kMissing);
  Texts texts(type.is_numeric ? 0 : levels.size());
  for (std::size_t row = 0; row < levels.size(); ++row) {
    const std::vector<LevelField>& fields = levels[row].level->fields;
    const auto field = std::ranges::find(fields, type.name, &LevelField::name);
    if (field == fields.end()) continue;
    if (const double* number = std::get_if<double>(&field->value); number == nullptr) {
      texts[row] = std::get<std::string>(field->value);
    } else if (type.is_numeric) {
      numbers[row] = *number;
    } else {
      append_number(texts[row], *number);
    }
  }
  if (type.is_numeric) return {type.name, std::move(numbers)};
  return {type.name, std::move(texts)};
}

std::vector<Column> make_field_columns(const Corpus& corpus) {
  const std::vector<LevelRef> levels = corpus.levels();
  std::vector<FieldType> types = corpus.field_types;
  for (const LevelRef& ref : levels) {
    for (const LevelField& field : ref.level->fields)
      merge_field_type(types, field.name, std::holds_alternative<double>(field.value));
  }
  std::vector<Column> columns;
  columns.reserve(types.size());
  for (const FieldType& type : types) columns.push_back(make_field_column(type, levels));
  return columns;
}

}  // namespace

Table make_field_table(const Corpus& corpus) {
  Table table;
  for (Column& column : make_field_columns(corpus)) table.add(std::move(column));
  return table;
}

void append_field_columns(Table& table, const Corpus& corpus) {
  for (Column& column : make_field_columns(corpus)) {
    while (table.find(column.name) != nullptr) column.name.insert(0, "record_");
    table.add(std::move(column));
  }
}

}  // namespace levelscope
