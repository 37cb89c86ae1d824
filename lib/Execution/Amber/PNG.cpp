//===- PNG.cpp - An image as a PNG file -----------------------------------===//

#include "Execution/Amber/Runner.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/EndianStream.h"

using namespace ir3::exec;
using namespace ir3::exec::amber;

static void writeWord(llvm::raw_ostream &os, uint32_t word) {
  llvm::support::endian::write(os, word, llvm::endianness::big);
}

static void writeChunk(llvm::raw_ostream &os, llvm::StringRef type,
                       llvm::StringRef data) {
  std::string body = (type + data).str();
  writeWord(os, data.size());
  os << body;
  writeWord(os, llvm::crc32(llvm::arrayRefFromStringRef(body)));
}

/// Rows of 8-bit RGBA, each after a byte that selects no filter. Slices and
/// layers lie one below the other.
static std::vector<uint8_t> getScanlines(const ImageView &image) {
  const Format &format = image.format;
  Format rgba = *Format::parse(format.isSignedInteger() ? "R8G8B8A8_SINT"
                               : format.isInteger()     ? "R8G8B8A8_UINT"
                               : format.front().encoding == Encoding::SRGB
                                   ? "R8G8B8A8_SRGB"
                                   : "R8G8B8A8_UNORM");
  const ImageLevel &level = image.levels[0];
  std::vector<uint8_t> bytes;
  for (uint32_t row = 0; row < level.height * level.depth; ++row) {
    bytes.push_back(0);
    for (uint32_t x = 0; x < level.width; ++x) {
      std::array<uint8_t, 4> pixel;
      rgba.encode(pixel.data(),
                  image.fetch({int32_t(x), int32_t(row % level.height),
                               int32_t(row / level.height)}));
      if (!format.find(Channel::A))
        pixel[Channel::A] = UINT8_MAX;
      llvm::append_range(bytes, pixel);
    }
  }
  return bytes;
}

llvm::Expected<std::string> Runner::getPNG(const Buffer &buffer) const {
  if (!buffer.type.format || buffer.width == 0)
    return llvm::createStringError("buffer '" + buffer.name +
                                   "' is not an image");
  llvm::SmallVector<uint8_t> compressed;
  llvm::compression::zlib::compress(getScanlines(getImage(buffer)), compressed);

  std::string header;
  llvm::raw_string_ostream headerStream(header);
  writeWord(headerStream, buffer.width);
  writeWord(headerStream,
            buffer.height * buffer.depth * buffer.getLayerCount());
  constexpr char bitDepth = 8, colorWithAlpha = 6;
  header += {bitDepth, colorWithAlpha, 0, 0, 0};

  std::string file = "\x89PNG\r\n\x1a\n";
  llvm::raw_string_ostream os(file);
  writeChunk(os, "IHDR", header);
  writeChunk(os, "IDAT", llvm::toStringRef(compressed));
  writeChunk(os, "IEND", "");
  return file;
}
