#include "io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>

#include <algorithm>
#include <clocale>
#include <exception>

#include "io/formats/reader.hpp"
#include "io/limits.hpp"

namespace levelscope::io {
namespace {

/// libarchive brings libxml2 and ICU with it, which take longer to load than most commands take to run. So it
/// is loaded on first use.
class LibArchive {
  void* library_ = open_library();

  static void* open_library() {
    void* library = dlopen("libarchive.so.13", RTLD_LAZY);
    if (library == nullptr) library = dlopen(LEVELSCOPE_LIBARCHIVE_DIRECTORY "/libarchive.so.13", RTLD_LAZY);
    if (library != nullptr) return library;
    fail(
        "archives and .npz files need libarchive ({}); install it with `sudo apt-get install libarchive13` "
        "or "
        "`conda install -c conda-forge libarchive`",
        dlerror());
  }

  void* find_function(const char* name) const {
    void* function = dlsym(library_, name);
    if (function == nullptr) fail("this libarchive lacks {}; install version 3.4 or later", name);
    return function;
  }

 public:
#define LEVELSCOPE_ARCHIVE_FUNCTION(name)                                                       \
  const decltype(&archive_##name) name = /* NOLINT(bugprone-macro-parentheses): a declarator */ \
      reinterpret_cast<decltype(&archive_##name)>(find_function("archive_" #name))
  LEVELSCOPE_ARCHIVE_FUNCTION(entry_filetype);
  LEVELSCOPE_ARCHIVE_FUNCTION(entry_hardlink);
  LEVELSCOPE_ARCHIVE_FUNCTION(entry_is_encrypted);
  LEVELSCOPE_ARCHIVE_FUNCTION(entry_pathname);
  LEVELSCOPE_ARCHIVE_FUNCTION(entry_size);
  LEVELSCOPE_ARCHIVE_FUNCTION(entry_size_is_set);
  LEVELSCOPE_ARCHIVE_FUNCTION(entry_symlink);
  LEVELSCOPE_ARCHIVE_FUNCTION(error_string);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_data);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_free);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_new);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_next_header);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_open);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_open_filename);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_support_filter_bzip2);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_support_filter_gzip);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_support_filter_xz);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_support_filter_zstd);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_support_format_tar);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_support_format_zip_seekable);
  LEVELSCOPE_ARCHIVE_FUNCTION(read_support_format_zip_streamable);
#undef LEVELSCOPE_ARCHIVE_FUNCTION
};

const LibArchive& get_libarchive() {
  static const LibArchive library;
  return library;
}

using ArchiveHandle = std::unique_ptr<archive, int (*)(archive*)>;

/// libarchive converts names to the thread's locale, and loses those that the locale cannot spell.
class Utf8Locale {
 public:
  Utf8Locale() : locale_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), previous_(::uselocale(locale_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    ::uselocale(previous_);
    if (locale_) ::freelocale(locale_);
  }

 private:
  locale_t locale_;
  locale_t previous_;
};

class ArchiveReader {
 public:
  explicit ArchiveReader(ByteStream& bytes) : bytes_(bytes) {
    get_libarchive().read_support_format_zip_streamable(handle_.get());
    get_libarchive().read_support_format_tar(handle_.get());
    get_libarchive().read_support_filter_gzip(handle_.get());
    get_libarchive().read_support_filter_bzip2(handle_.get());
    get_libarchive().read_support_filter_xz(handle_.get());
    get_libarchive().read_support_filter_zstd(handle_.get());
    if (get_libarchive().read_open(handle_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK)
      fail_damaged();
  }

  std::optional<Member> next() {
    const Utf8Locale locale;
    while (true) {
      archive_entry* entry = nullptr;
      const int status = get_libarchive().read_next_header(handle_.get(), &entry);
      if (status == ARCHIVE_EOF) return std::nullopt;
      if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) fail_damaged();
      if (get_libarchive().entry_is_encrypted(entry)) fail("the archive is encrypted; unpack it first");
      size_.reset();
      if (get_libarchive().entry_size_is_set(entry)) size_ = get_libarchive().entry_size(entry);
      unpack_limit_.spend(size_.value_or(0));
      unpack_limit_.spend(kHeaderCost);
      const char* hard_link = get_libarchive().entry_hardlink(entry);
      const char* soft_link = get_libarchive().entry_symlink(entry);
      if (get_libarchive().entry_filetype(entry) != AE_IFREG && !hard_link && !soft_link) continue;
      const char* path = get_libarchive().entry_pathname(entry);
      if (!path) fail("the name of a file in the archive cannot be decoded; unpack it first");
      if (soft_link) return Member{path, std::filesystem::path(path).parent_path() / soft_link};
      return Member{path, hard_link ? hard_link : ""};
    }
  }

  std::size_t read(char* into, std::size_t size) {
    const la_ssize_t count = get_libarchive().read_data(handle_.get(), into, size);
    if (count < 0) fail_damaged();
    if (!size_) unpack_limit_.spend(count);
    return count;
  }

  [[nodiscard]] std::optional<std::size_t> size() const { return size_; }

 private:
  static constexpr std::size_t kHeaderCost = 256;  ///< So that countless empty files reach the limit too.

  static la_ssize_t supply(archive* /*handle*/, void* self, const void** block) {
    auto& reader = *static_cast<ArchiveReader*>(self);
    try {
      const std::string_view bytes = reader.bytes_.peek(1);
      reader.bytes_.skip(bytes.size());
      *block = bytes.data();
      return std::ssize(bytes);
    } catch (...) {  // Nothing may be thrown through C.
      reader.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  [[noreturn]] void fail_damaged() const {
    if (failure_) std::rethrow_exception(failure_);
    const char* cause = get_libarchive().error_string(handle_.get());
    fail("the archive is damaged: {}", cause ? cause : "it ends too early");
  }

  ArchiveHandle handle_{get_libarchive().read_new(), get_libarchive().read_free};
  ByteStream& bytes_;
  UnpackLimit unpack_limit_;
  std::optional<std::size_t> size_;
  std::exception_ptr failure_;
};

std::filesystem::path normalize_member_path(std::string name) {
  std::ranges::replace(name, '\\', '/');  // As some Windows tools write them.
  return std::filesystem::path(name).lexically_normal();
}

/// The targets of a zip's symbolic links, by path. Only the directory at its end marks them. That also lists
/// the files' sizes, so a zip that is too large is refused without unpacking any.
std::map<std::string, std::string> read_zip_links(const std::filesystem::path& path) {
  std::map<std::string, std::string> targets;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return targets;
  const LibArchive& library = get_libarchive();
  const Utf8Locale locale;
  const ArchiveHandle zip(library.read_new(), library.read_free);
  library.read_support_format_zip_seekable(zip.get());
  if (library.read_open_filename(zip.get(), path.c_str(), 4096) != ARCHIVE_OK) return targets;
  UnpackLimit unpack_limit;
  archive_entry* entry = nullptr;
  while (true) {
    const int status = library.read_next_header(zip.get(), &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return targets;
    unpack_limit.spend(library.entry_size(entry));
    const char* link = library.entry_pathname(entry);
    const char* target = library.entry_symlink(entry);
    if (link == nullptr || target == nullptr) continue;
    const std::filesystem::path inside = normalize_member_path(link).relative_path();
    targets[inside] = normalize_member_path(inside.parent_path() / target);
  }
}

}  // namespace

void for_each_member(ByteStream& archive, const std::function<void(const Member&, ByteStream&)>& use) {
  ArchiveReader reader(archive);
  while (const auto member = reader.next()) {
    ByteStream bytes([&](char* into, std::size_t size) { return reader.read(into, size); }, reader.size());
    use(*member, bytes);
    // Reading to the end checks the checksum.
    while (!bytes.peek(1).empty()) bytes.skip(bytes.peek(1).size());
    char extra = 0;
    if (reader.read(&extra, 1) != 0) fail("the archive is damaged: {} is longer than it says", member->path);
  }
}

ArchiveFiles unpack(const std::filesystem::path& path) {
  ArchiveFiles files;
  std::map<std::string, std::string> targets = read_zip_links(path);
  UnpackLimit unpack_limit;
  ByteStream archive = ByteStream::open(path);
  for_each_member(archive, [&](const Member& member, ByteStream& bytes) {
    const std::filesystem::path inside = normalize_member_path(member.path).relative_path();
    if (inside.empty() || *inside.begin() == "..") fail("'{}' leads out of the archive", member.path);
    if (!member.target.empty()) targets[inside] = normalize_member_path(member.target);
    if (targets.contains(inside)) return;
    std::string content;
    // Maps refer to tile sets and templates, which are text.
    const FileKind kind = get_file_kind(inside.filename().string());
    if ((kind.reader && !kind.is_secondary) || !bytes.peek(1).contains('\0')) {
      content.reserve(bytes.remaining().value_or(0));
      for (auto block = bytes.peek(1); !block.empty(); block = bytes.peek(1)) {
        content += block;
        bytes.skip(block.size());
      }
    }
    unpack_limit.spend(content.size());
    files[inside] = std::make_shared<const std::string>(std::move(content));
  });
  for (const auto& [link, target] : targets) {
    std::string end = target;
    for (int depth = 0; depth < kMaxNesting && targets.contains(end); ++depth) end = targets.at(end);
    const auto file = files.find(end);
    const auto& content = files[link] = file == files.end() ? nullptr : file->second;
    if (content) unpack_limit.spend(content->size());
  }
  return files;
}

}  // namespace levelscope::io
