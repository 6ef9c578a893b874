#include "levelscope/system/byte_stream.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "levelscope/core/file_error.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kReadAhead = std::size_t{256} * 1024;
constexpr std::size_t kHeadBytes = std::size_t{64} * 1024;

[[noreturn]] void fail_to_read_stream() {
  fail("cannot be read: {}", std::generic_category().message(errno));
}

ByteStream stream_of(const std::shared_ptr<InputDescriptor>& file) {
  return ByteStream([file](char* into, std::size_t size) { return file->read(into, size); }, file->size());
}

}  // namespace

InputDescriptor::InputDescriptor(const std::string& path, const InputDescriptor* directory)
    : descriptor_(
          ::openat(directory ? directory->descriptor_ : AT_FDCWD, path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to_read_stream();
}

InputDescriptor::~InputDescriptor() { ::close(descriptor_); }

std::optional<std::size_t> InputDescriptor::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

std::size_t InputDescriptor::read(char* into, std::size_t size) const {
  while (true) {
    const ssize_t count = ::read(descriptor_, into, size);
    if (count >= 0) return count;
    if (errno != EINTR) fail_to_read_stream();
  }
}

std::shared_ptr<void> InputDescriptor::map(std::size_t size) const {
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (start == MAP_FAILED) return nullptr;
  return {start, [size](void* mapped) { ::munmap(mapped, size); }};
}

ByteStream ByteStream::open(const std::string& path, const InputDescriptor* directory) {
  return stream_of(std::make_shared<InputDescriptor>(path, directory));
}

ByteStream ByteStream::map(const std::string& path) {
  const auto file = std::make_shared<InputDescriptor>(path);
  const std::size_t size = file->size().value_or(0);
  std::shared_ptr<void> mapping = file->map(size);
  if (!mapping) return stream_of(file);
  ByteStream stream(std::string_view(static_cast<const char*>(mapping.get()), size));
  stream.mapping_ = std::move(mapping);
  return stream;
}

void ByteStream::fill(std::size_t size) {
  while (window_.size() < size && unread_ != 0) {
    // Without a known size the buffer grows only as bytes arrive, whatever a header has promised.
    const std::size_t missing = size - window_.size();
    const std::size_t step = unread_ ? std::min(*unread_, std::max(missing, kReadAhead))
                                     : std::max(std::min(missing, window_.size()), kReadAhead);
    const std::size_t requested = window_.size() + step;
    if (requested > capacity_) {
      auto larger = std::make_unique_for_overwrite<char[]>(requested);
      std::ranges::copy(window_, larger.get());
      buffer_ = std::move(larger);
      capacity_ = requested;
    } else if (window_.data() != buffer_.get()) {
      std::ranges::copy(window_, buffer_.get());
    }
    window_ = {buffer_.get(), window_.size()};
    while (window_.size() < requested && unread_ != 0) {
      const std::size_t count = pull_(buffer_.get() + window_.size(), requested - window_.size());
      window_ = {buffer_.get(), window_.size() + count};
      if (count == 0) unread_ = 0;
      if (unread_) *unread_ -= count;
    }
  }
}

std::optional<std::size_t> ByteStream::remaining() const {
  if (!unread_) return std::nullopt;
  return window_.size() + *unread_;
}

std::string_view ByteStream::rest(std::size_t limit) {
  if (remaining().value_or(0) > limit || peek(limit + 1).size() > limit) {
    fail("it is larger than the limit of {} MiB for this format; split it", limit / kMebibyte);
  }
  return std::exchange(window_, {});
}

void ByteStream::begin_text() {
  const std::string_view start = peek(kHeadBytes).substr(0, kHeadBytes);
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) fail("it is UTF-16; save it as UTF-8");
  if (start.contains('\0')) fail("it holds NUL bytes, so it is not UTF-8 text");
  if (start.starts_with("\xEF\xBB\xBF")) skip(3);
  const std::size_t carriage_return = start.find('\r');
  if (!start.contains('\n') && carriage_return < kHeadBytes - 1) line_end_ = '\r';
}

std::string_view ByteStream::head() {
  const std::string_view start = peek(kHeadBytes);
  if (start.size() < kHeadBytes) return start;
  return start.substr(0, std::min(start.rfind(line_end_, kHeadBytes), kHeadBytes));
}

std::optional<std::string_view> ByteStream::line() {
  std::size_t end = window_.find(line_end_);
  while (end == std::string_view::npos && unread_ != 0) {
    const std::size_t searched = window_.size();
    if (searched > kMaxPieceBytes / 2) {
      fail_at(line_number_ + 1, "the line is longer than the limit of {} MiB",
              kMaxPieceBytes / 2 / kMebibyte);
    }
    end = peek(std::min(2 * searched, kMaxPieceBytes / 2) + 1).find(line_end_, searched);
  }
  if (window_.empty()) return std::nullopt;
  std::string_view text = window_.substr(0, end);
  skip(std::min(text.size() + 1, window_.size()));
  while (text.ends_with('\r')) text.remove_suffix(1);
  ++line_number_;
  return text;
}

}  // namespace levelscope
