//! Splits PGN into tags, comments and words, each with its line.
//!
//! The `pgn-reader` crate is not used because it skips text that it does not understand, keeps no line numbers, and
//! ends a game at any blank line.

use anyhow::Result;

use crate::lines::Lines;

/// What a comment holds beyond this is dropped.
const MAX_COMMENT_BYTES: usize = 1 << 16;
/// How far a tag's closing quote is looked for. Without a limit, each tag of a long line could search all the rest.
const MAX_TAG_SEARCH_BYTES: usize = 1 << 10;

#[derive(Debug)]
pub enum Lexeme {
    Tag { name: String, value: String },
    Comment(String),
    Word(String),
    VariationStart,
    VariationEnd,
    UnclosedTag,
    UnclosedComment,
}

#[derive(Debug)]
pub struct Token {
    pub lexeme: Lexeme,
    pub line: u64,
    pub after_blank_line: bool,
}

pub struct Lexer {
    lines: Lines,
    line: String,
    at: usize,
}

impl Lexer {
    pub fn new(lines: Lines) -> Self {
        Self { lines, line: String::new(), at: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Token>> {
        let mut after_blank_line = false;
        loop {
            self.take_until(|c| !is_space(c));
            let line = self.lines.number();
            let lexeme = match self.rest().chars().next() {
                None if self.next_line()? => {
                    after_blank_line |= self.line.chars().all(is_space);
                    continue;
                }
                None => return Ok(None),
                Some(first) if first == ';' || (first == '%' && self.at == 0) => {
                    self.at = self.line.len();
                    continue;
                }
                Some('[') => self.tag(),
                Some('{') => self.comment()?,
                Some(bracket @ ('(' | ')')) => {
                    self.at += 1;
                    if bracket == '(' { Lexeme::VariationStart } else { Lexeme::VariationEnd }
                }
                Some(_) => self.word(),
            };
            return Ok(Some(Token { lexeme, line, after_blank_line }));
        }
    }

    fn word(&mut self) -> Lexeme {
        let from = self.at;
        self.take_until(|c| is_space(c) || "[{();".contains(c));
        // The brackets of `b8(Q)` are no variation.
        if matches!(self.rest().as_bytes(), [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) {
            self.at += 3;
        }
        Lexeme::Word(self.line[from..self.at].to_owned())
    }

    fn tag(&mut self) -> Lexeme {
        let rest = self.rest();
        let Some(first) = rest.find(']') else {
            self.at = self.line.len();
            return Lexeme::UnclosedTag;
        };
        // A value may hold brackets, and quotes that nobody escaped.
        let mut brackets = rest[..rest.floor_char_boundary(MAX_TAG_SEARCH_BYTES)].match_indices(']').map(|(at, _)| at);
        let after_quote =
            rest[..first].contains(is_quote).then(|| brackets.find(|&at| rest[..at].trim_end().ends_with(is_quote)));
        let end = after_quote.flatten().unwrap_or(first);
        let inside = rest[1..end].trim();
        let (name, value) = inside.split_once(|c| is_space(c) || is_quote(c)).unwrap_or((inside, ""));
        let value = value.trim_start_matches(is_space);
        let value = value.strip_prefix(is_quote).unwrap_or(value);
        let value = value.strip_suffix(is_quote).unwrap_or(value).trim_matches(is_space);
        let value = Vec::from_iter(value.split(r"\\").map(|part| part.replace(r#"\""#, "\""))).join(r"\");
        let tag = Lexeme::Tag { name: name.to_ascii_lowercase(), value };
        self.at += end + 1;
        tag
    }

    fn comment(&mut self) -> Result<Lexeme> {
        let mut text = String::new();
        loop {
            let part = self.take_until(|c| c == '}');
            if text.len() < MAX_COMMENT_BYTES {
                text.push_str(part);
            }
            if !self.rest().is_empty() {
                self.at += 1;
                return Ok(Lexeme::Comment(text));
            }
            // Otherwise the comment would swallow the next game up to the end of its first one.
            if !self.next_line()? || self.line.starts_with("[Event \"") {
                return Ok(Lexeme::UnclosedComment);
            }
        }
    }

    fn rest(&self) -> &str {
        &self.line[self.at..]
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &str {
        let from = self.at;
        self.at += self.rest().find(stop).unwrap_or(self.rest().len());
        &self.line[from..self.at]
    }

    fn next_line(&mut self) -> Result<bool> {
        self.at = 0;
        self.lines.read(&mut self.line)
    }
}

/// Joined files have byte order marks inside, DOS ended a file with Ctrl-Z, and web pages add zero-width spaces.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}' | '\u{200b}')
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”')
}
