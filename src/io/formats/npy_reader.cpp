// NumPy's .npy (numpy.lib.format, versions 1 to 3) and .npz, a zip of them.

#include <algorithm>
#include <charconv>
#include <utility>

#include "io/archive.hpp"
#include "io/formats/array_elements.hpp"
#include "io/formats/layers.hpp"
#include "io/formats/reader.hpp"
#include "io/limits.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope::io {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr std::size_t kMaxNpyHeaderBytes = 65'535;
constexpr std::size_t kMaxNpyBytes = std::size_t{1} << 48;

struct NpyHeader {
  ArrayView array;  ///< Without data.
  bool fortran_order = false;
  std::size_t bytes = 0;
};

[[noreturn]] void fail_npy_header() {
  fail("the .npy header is damaged; save the array again with numpy.save");
}

/// What follows a key of the header, which is a Python dictionary.
std::string_view read_header_value(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) fail_npy_header();
  return trim(header.substr(colon + 1));
}

/// Such as '<i4', in its quotes.
ElementType parse_descriptor(std::string_view value) {
  if (value.starts_with('[')) throw NotALevel("an array of records");
  if (value.size() < 4) fail_npy_header();
  ElementType type{.kind = value[2], .size = 0, .big_endian = value[1] == '>'};
  if (type.kind == 'O') {
    throw NotALevel(
        "a pickle of Python objects, which could run code if it were loaded; save an array of integers");
  }
  std::uint16_t size = 0;
  std::from_chars(value.data() + 3, value.data() + value.size(), size);
  type.size = type.kind == 'U' ? 4 * size : size;
  check_element_type(type);
  return type;
}

std::vector<std::size_t> parse_shape(std::string_view value) {
  const std::size_t end = value.find(')');
  if (!value.starts_with('(') || end == std::string_view::npos) fail_npy_header();
  std::vector<std::size_t> shape;
  for (std::string_view part : split(value.substr(1, end - 1), ',')) {
    part = trim(part);
    if (part.empty()) continue;
    if (std::from_chars(part.data(), part.data() + part.size(), shape.emplace_back()).ec != std::errc()) {
      fail_npy_header();
    }
  }
  return shape;
}

NpyHeader read_npy_header(ByteStream& bytes) {
  const std::string_view start = bytes.peek(12);
  if (start.starts_with("\x80")) throw NotALevel("a pickle, which could run code if it were loaded");
  if (!start.starts_with(kNpyMagic) || start.size() < 12) fail("it does not start as a .npy file does");
  if (start[6] < 1 || start[6] > 3) fail("version {} of the .npy format is not known", int{start[6]});
  const std::size_t prefix = start[6] == 1 ? 10 : 12;
  std::size_t size = 0;
  for (std::size_t at = prefix; at-- > 8;) size = size << 8 | static_cast<unsigned char>(start[at]);
  if (size > kMaxNpyHeaderBytes) fail_npy_header();
  bytes.skip(prefix);
  const std::string_view text = bytes.peek(size).substr(0, size);
  if (text.size() < size) fail_npy_header();
  bytes.skip(size);

  NpyHeader header{.array = {.type = parse_descriptor(read_header_value(text, "descr")),
                             .shape = parse_shape(read_header_value(text, "shape"))},
                   .fortran_order = read_header_value(text, "fortran_order").starts_with("True")};
  header.bytes = header.array.type.size;
  for (const std::size_t length : header.array.shape) {
    if (length > kMaxNpyBytes / std::max<std::size_t>(header.bytes, 1)) {
      fail("an array of shape ({:n}) is over the limit of size", header.array.shape);
    }
    header.bytes *= length;
  }
  header.array.strides = compute_dense_strides(header.array, header.fortran_order);
  return header;
}

[[noreturn]] void fail_cut_short() { fail("the array is cut short: its header promises more than follows"); }

const char* take_bytes(ByteStream& bytes, std::size_t size) {
  if (bytes.remaining().value_or(size) < size) fail_cut_short();
  const std::string_view data = bytes.peek(size);
  if (data.size() < size) fail_cut_short();
  bytes.skip(size);
  return data.data();
}

void read_npy_levels(ByteStream& bytes, const NpyHeader& header, const Emit& emit,
                     FileDiagnostics& diagnostics) {
  check_shape_of_levels(header.array);
  if (bytes.remaining().value_or(header.bytes) < header.bytes) fail_cut_short();
  // In Fortran's order every level is spread over the whole array.
  if (header.fortran_order && header.bytes > kMaxUnpackedBytes) {
    fail("an array in Fortran order is over the limit of {} MiB; save it in C order",
         kMaxUnpackedBytes / kMebibyte);
  }
  const bool is_streamed = !header.fortran_order && header.array.shape.size() > 2;
  const char* whole = is_streamed ? nullptr : take_bytes(bytes, header.bytes);
  const auto data_of = [&](std::ptrdiff_t index, std::ptrdiff_t stride) {
    return is_streamed ? take_bytes(bytes, stride) : whole + index * stride;
  };
  emit_array_levels(header.array, data_of, emit, diagnostics);
}

/// Reads the arrays that were asked for; else the first stack; else every array that is a level.
class NpzReader {
 public:
  explicit NpzReader(Source& source) : source_(source), requested_(source.options.layers) {}

  void read() {
    for_each_member(source_.bytes, [&](const Member& member, ByteStream& bytes) {
      names_.emplace_back(get_file_stem(member.path));
      try {
        prefix_errors_with_file(member.path, [&] { read_member(bytes); });
      } catch (const NotALevel& other) {
        if (is_layer_requested(requested_, names_.back(), names_.size()) &&
            !requests_all_layers(requested_)) {
          fail("'{}' is {}", names_.back(), other.what());
        }
        if (first_other_.empty()) first_other_ = other.what();
      }
    });
    if (used_.empty() && requested_.empty())
      throw NotALevel(names_.empty() ? "an empty archive" : first_other_);
    if (!requested_.empty())
      choose_layers(names_, requested_, "array");  // Throws for a name that is not there.
    for (RawLevel& level : single_levels_) source_.emit(std::move(level));
    if (requested_.empty() && used_.size() < names_.size()) {
      source_.add_diagnostic(format_text("read '{}' of its arrays ({}); `layer=` picks others",
                                         join(used_, "', '"), join(names_)));
    }
  }

 private:
  void read_member(ByteStream& bytes) {
    if (requested_.empty() ? has_stack_ : !is_layer_requested(requested_, names_.back(), names_.size()))
      return;
    const NpyHeader header = read_npy_header(bytes);
    if (requested_.empty() && header.array.shape.size() == 2) {
      // Beside a level, a list of pairs is a path.
      const bool has_pairs = header.array.shape[1] == 2;
      if (has_pairs && has_wider_level_) return;
      RawLevel level;
      read_npy_levels(bytes, header, [&](RawLevel&& raw) { level = std::move(raw); }, source_.diagnostics);
      if (!has_pairs && !std::exchange(has_wider_level_, true)) forget_arrays();
      single_levels_.push_back(std::move(level));
    } else {
      read_npy_levels(bytes, header, source_.emit, source_.diagnostics);
      has_stack_ = true;
      forget_arrays();
    }
    used_.push_back(names_.back());
  }

  void forget_arrays() {
    single_levels_.clear();
    used_.clear();
  }

  Source& source_;
  const std::vector<std::string>& requested_;
  std::vector<std::string> names_;
  std::vector<std::string> used_;
  std::vector<RawLevel> single_levels_;
  std::string first_other_;
  bool has_stack_ = false;
  bool has_wider_level_ = false;
};

/// Nothing for an array of text, records or pickled objects, which is left unread.
std::optional<NumberArray> read_number_array(ByteStream& bytes, std::string_view name) {
  try {
    NpyHeader header = read_npy_header(bytes);
    const char kind = header.array.type.kind;
    if (kind == 'S' || kind == 'U') return std::nullopt;
    header.array.data = take_bytes(bytes, header.bytes);
    return NumberArray{std::string(name), header.array.shape, numbers_from_elements(header.array),
                       kind != 'f'};
  } catch (const NotALevel&) {
    return std::nullopt;
  }
}

template <typename Number>
void write_floats(const std::filesystem::path& path, std::span<const Number> values,
                  const std::vector<std::size_t>& shape) {
  AtomicFile file(path);
  file.write(make_npy_header({.kind = 'f', .size = sizeof(Number)}, shape));
  file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  file.commit();
}

}  // namespace

void read_npy(Source& source) {
  do {  // numpy.save appends to an open file.
    read_npy_levels(source.bytes, read_npy_header(source.bytes), source.emit, source.diagnostics);
  } while (source.bytes.peek(kNpyMagic.size()).starts_with(kNpyMagic));
}

void read_npz(Source& source) { NpzReader(source).read(); }

}  // namespace levelscope::io

namespace levelscope {

std::vector<NumberArray> read_arrays(const std::filesystem::path& path) {
  return prefix_errors_with_file(path.string(), [&] {
    std::vector<NumberArray> arrays;
    ByteStream bytes = ByteStream::open(path);
    const auto add = [&](const io::Member& member, ByteStream& content) {
      if (auto array = io::read_number_array(content, io::get_file_stem(member.path)))
        arrays.push_back(std::move(*array));
    };
    bytes.peek(2).starts_with("PK") ? io::for_each_member(bytes, add) : add({path.filename()}, bytes);
    if (arrays.empty()) fail("it holds no array of numbers; text and pickled objects are not read");
    return arrays;
  });
}

std::string make_npy_header(ElementType type, const std::vector<std::size_t>& shape) {
  constexpr std::size_t kPrefixBytes = 10;
  constexpr std::size_t kAlignment = 64;
  const char order = type.size == 1 ? '|' : type.big_endian ? '>' : '<';
  std::string text =
      format_text("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({:n}{}), }}", order, type.kind,
                  type.kind == 'U' ? type.size / 4 : type.size, shape, shape.size() == 1 ? "," : "");
  text.append(kAlignment - 1 - (kPrefixBytes + text.size()) % kAlignment, ' ') += '\n';
  std::string header(io::kNpyMagic);
  header += {1, 0, static_cast<char>(text.size() & 0xFF), static_cast<char>(text.size() >> 8)};
  return header + text;
}

void write_npy(const std::filesystem::path& path, std::span<const double> values,
               const std::vector<std::size_t>& shape) {
  io::write_floats(path, values, shape);
}

void write_npy(const std::filesystem::path& path, std::span<const float> values,
               const std::vector<std::size_t>& shape) {
  io::write_floats(path, values, shape);
}

}  // namespace levelscope
