#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace levelscope {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
/// The size limit of what is parsed in one piece: a line, a map, an image, one level of a JSON list.
inline constexpr std::size_t kMaxPieceBytes = 256 * kMebibyte;
/// For input that has no size limit, such as a table or a model.
inline constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max() - 1;

/// A file or a directory that is open for reading.
class InputDescriptor {
 public:
  /// A path from an open `directory` spares the system looking that up again. Throws Error if it cannot be
  /// read.
  explicit InputDescriptor(const std::string& path, const InputDescriptor* directory = nullptr);
  InputDescriptor(const InputDescriptor&) = delete;
  InputDescriptor& operator=(const InputDescriptor&) = delete;
  ~InputDescriptor();

  /// Of a regular file.
  [[nodiscard]] std::optional<std::size_t> size() const;
  std::size_t read(char* into, std::size_t size) const;
  /// Null if the file cannot be mapped.
  [[nodiscard]] std::shared_ptr<void> map(std::size_t size) const;

 private:
  int descriptor_;
};

/// Bytes from memory, a file or an archive, read once from front to back with only a window of them held.
/// A view that it returns lasts until the next call other than skip.
class ByteStream {
 public:
  /// Fills up to `size` bytes and returns how many; 0 at the end.
  using Pull = std::function<std::size_t(char* into, std::size_t size)>;

  explicit ByteStream(std::string_view bytes) : window_(bytes), unread_(0) {}
  explicit ByteStream(Pull pull, std::optional<std::size_t> size = {})
      : pull_(std::move(pull)), unread_(size) {}
  static ByteStream open(const std::string& path, const InputDescriptor* directory = nullptr);
  /// For a file that is needed whole: it is mapped into memory if it can be, which spares copying it.
  static ByteStream map(const std::string& path);

  /// At least `size` bytes, unless the stream ends first, without moving on.
  std::string_view peek(std::size_t size) {
    if (window_.size() < size) fill(size);
    return window_;
  }
  /// Moves past bytes that peek has returned.
  void skip(std::size_t size) { window_.remove_prefix(size); }
  /// All that is left. Throws Error if that is more than `limit`.
  std::string_view rest(std::size_t limit = kMaxPieceBytes);
  /// How many bytes are left, if that is known.
  [[nodiscard]] std::optional<std::size_t> remaining() const;

  /// Moves past a byte-order mark. Throws Error if the bytes are UTF-16 or binary.
  void begin_text();
  /// The start of the text, cut after a whole line: enough to tell formats apart.
  std::string_view head();
  /// The next line without its ending (LF, CRLF or CR), after begin_text.
  std::optional<std::string_view> line();
  /// Of the line last returned, from 1.
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

 private:
  void fill(std::size_t size);

  Pull pull_;
  std::shared_ptr<void> mapping_;
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  std::string_view window_;
  std::optional<std::size_t> unread_;  ///< What pull_ has yet to give.
  char line_end_ = '\n';
  std::size_t line_number_ = 0;
};

}  // namespace levelscope
