//! Files as lines of text, however they were saved.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_LINE_BYTES: usize = 4 << 20;

pub struct Lines {
    reader: Box<dyn BufRead>,
    number: u64,
    /// The last line ended with CR, so an LF that comes next belongs to it.
    is_after_cr: bool,
}

impl Lines {
    /// A name that ends in `.zst` is decompressed on the way.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let compressed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zst"));
        Ok(if compressed { Self::new(zstd::Decoder::new(file)?) } else { Self::new(file) })
    }

    pub fn new(bytes: impl Read + 'static) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Self { reader: Box::new(BufReader::new(text)), number: 0, is_after_cr: false }
    }

    pub fn into_reader(self) -> impl Read {
        self.reader
    }

    /// For a file that is small enough to be one line.
    pub fn into_text(self) -> Result<String> {
        let mut bytes = Vec::new();
        self.reader.take(MAX_LINE_BYTES as u64).read_to_end(&mut bytes)?;
        ensure!(bytes.len() < MAX_LINE_BYTES, "the file is over {} MiB long", MAX_LINE_BYTES >> 20);
        Ok(decode(bytes))
    }

    /// Of the line last read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Replaces `line` with the next one, and says whether there was one. LF, CR and CR LF all end a line, and become LF.
    pub fn read(&mut self, line: &mut String) -> Result<bool> {
        let mut bytes = std::mem::take(line).into_bytes();
        bytes.clear();
        self.number += 1;
        self.read_bytes(&mut bytes).with_context(|| format!("cannot read line {}", self.number))?;
        ensure!(bytes.len() < MAX_LINE_BYTES, "line {} is over {} MiB long", self.number, MAX_LINE_BYTES >> 20);
        *line = decode(bytes);
        Ok(!line.is_empty())
    }

    fn read_bytes(&mut self, line: &mut Vec<u8>) -> io::Result<()> {
        if std::mem::take(&mut self.is_after_cr) && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        while line.len() < MAX_LINE_BYTES {
            let buffer = self.reader.fill_buf()?;
            let length = buffer.iter().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(buffer.len());
            let end = buffer.get(length).copied();
            line.extend_from_slice(&buffer[..length]);
            line.extend(end.map(|_| b'\n'));
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                self.is_after_cr = end == Some(b'\r');
                break;
            }
        }
        Ok(())
    }
}

/// PGN's standard asks for Latin-1 and most programs write UTF-8, so a file that was joined from several has both.
fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_ends_one_line_even_between_two_reads() {
        let mut lines = Lines::new(b"one\r".chain(&b"\ntwo\r\rfour\n\r\nsix"[..]));
        let (mut line, mut read) = (String::new(), Vec::new());
        while lines.read(&mut line).unwrap() {
            read.push(format!("{} {line}", lines.number()));
        }
        assert_eq!(read, ["1 one\n", "2 two\n", "3 \n", "4 four\n", "5 \n", "6 six"]);
    }

    #[test]
    fn a_line_without_an_end_is_refused_at_its_limit() {
        let error = Lines::new(io::repeat(b'x')).read(&mut String::new()).unwrap_err();
        assert_eq!(error.to_string(), "line 1 is over 4 MiB long");
    }
}
