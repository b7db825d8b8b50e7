//! Files as lines of text, however they were saved.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_LINE_BYTES: usize = 4 << 20;

pub struct Lines {
    reader: Box<dyn BufRead>,
    number: u64,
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
        Self { reader: Box::new(BufReader::new(text)), number: 0 }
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

    /// Replaces `line` with the next one, and says whether there was one.
    pub fn read(&mut self, line: &mut String) -> Result<bool> {
        let mut bytes = std::mem::take(line).into_bytes();
        bytes.clear();
        self.number += 1;
        let read = (&mut self.reader).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes);
        read.with_context(|| format!("cannot read line {}", self.number))?;
        ensure!(bytes.len() < MAX_LINE_BYTES, "line {} is over {} MiB long", self.number, MAX_LINE_BYTES >> 20);
        *line = decode(bytes);
        Ok(!line.is_empty())
    }
}

/// PGN's standard asks for Latin-1 and most programs write UTF-8, so a file that was joined from several has both.
fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned())
}
