#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "levelscope/system/byte_stream.hpp"

namespace levelscope::io {

struct Member {
  std::string path;
  /// For a link, the path of its target from the archive's root; else empty.
  std::string target;
};

/// Calls `use` with each file or link of a zip or tar archive and its bytes, in the archive's order.
/// Throws Error if the archive is damaged or unpacks to more than the limit.
void for_each_member(ByteStream& archive, const std::function<void(const Member&, ByteStream&)>& use);

/// An archive's files by path. Binary ones of no format that is read are empty, and a link to none of them is
/// null.
using ArchiveFiles = std::map<std::string, std::shared_ptr<const std::string>, std::less<>>;

/// Unpacks into memory; nothing is written.
ArchiveFiles unpack(const std::filesystem::path& path);

}  // namespace levelscope::io
