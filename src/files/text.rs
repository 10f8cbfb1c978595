//! Opens text files, and decodes them according to their byte-order mark (BOM).

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

const MAX_SETTINGS_BYTES: u64 = 8 << 20;

/// Opens a regular file. It refuses directories, and pipes, which would block.
pub fn open_regular(path: &Path) -> io::Result<File> {
    match std::fs::metadata(path)?.is_file() {
        true => File::open(path),
        false => Err(io::Error::other("it is not a regular file")),
    }
}

/// Returns a reader that converts UTF-16 with a BOM to UTF-8 and drops any BOM. All other bytes
/// stay unchanged.
pub fn decoded<R: Read>(bytes: R) -> impl Read + use<R> {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Decodes text and copies it to `out`. Line ends become LF, and a missing final newline is added.
pub fn copy_normalized(bytes: impl Read, out: &mut impl Write) -> io::Result<()> {
    let mut text = io::BufReader::with_capacity(64 * 1024, decoded(bytes));
    let mut out = io::BufWriter::new(out);
    let mut previous = b'\n';
    while let chunk @ [.., last] = text.fill_buf()? {
        let mut start = usize::from(previous == b'\r' && chunk[0] == b'\n');
        for at in memchr::memchr_iter(b'\r', chunk) {
            out.write_all(&chunk[start..at])?;
            out.write_all(b"\n")?;
            start = at + 1 + usize::from(chunk.get(at + 1) == Some(&b'\n'));
        }
        out.write_all(&chunk[start..])?;
        previous = *last;
        let length = chunk.len();
        text.consume(length);
    }
    if !matches!(previous, b'\n' | b'\r') {
        out.write_all(b"\n")?;
    }
    out.flush()
}

/// Reads a small text file, such as a problem's manifest, and converts its line ends to LF.
pub fn read_settings(path: &Path) -> io::Result<String> {
    let file = open_regular(path)?;
    if file.metadata()?.len() > MAX_SETTINGS_BYTES {
        return Err(io::Error::other("it is larger than 8 MiB"));
    }
    let mut bytes = Vec::new();
    copy_normalized(file, &mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        io::Error::other(format!("line {line} is not UTF-8; save the file as UTF-8"))
    })
}
