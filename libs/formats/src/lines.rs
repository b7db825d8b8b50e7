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
        let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
        Self { reader: Box::new(BufReader::new(text)), number: 0 }
    }

    pub fn into_reader(self) -> impl Read {
        self.reader
    }

    /// For a file that is small enough to be one line.
    pub fn into_text(self) -> Result<String> {
        let mut text = String::new();
        let bytes = self.reader.take(MAX_LINE_BYTES as u64).read_to_string(&mut text)?;
        ensure!(bytes < MAX_LINE_BYTES, "the file is over {} MiB long", MAX_LINE_BYTES >> 20);
        Ok(text)
    }

    /// Of the line last read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Replaces `line` with the next one, and says whether there was one.
    pub fn read(&mut self, line: &mut String) -> Result<bool> {
        line.clear();
        self.number += 1;
        let bytes = (&mut self.reader).take(MAX_LINE_BYTES as u64).read_line(line);
        let bytes = bytes.with_context(|| format!("cannot read line {}", self.number))?;
        ensure!(bytes < MAX_LINE_BYTES, "line {} is over {} MiB long", self.number, MAX_LINE_BYTES >> 20);
        Ok(bytes > 0)
    }
}
