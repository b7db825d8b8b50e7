//! Reads PGN as people and programs save it, one game at a time. A broken game does not spoil the next.

use std::collections::VecDeque;

use anyhow::Result;

use super::game::{WrittenGame, WrittenMove};
use super::lexer::{Lexeme, Lexer, Token};
use super::notation::{self, Outcome, Word};
use crate::lines::Lines;

/// Longer than any legal game.
const MAX_PLIES: usize = 20_000;
const MAX_TAGS: usize = 1_000;

pub struct Reader {
    lexer: Lexer,
    /// Read, but not yet part of a game.
    held: VecDeque<Token>,
    games: u64,
}

#[derive(Default)]
struct Draft {
    game: WrittenGame,
    in_movetext: bool,
    /// The line on which the outermost open variation began.
    variation_line: u64,
    depth: usize,
    /// The last move is written as the `Result` tag is, so it is the result unless more follows.
    may_have_ended: bool,
}

impl Reader {
    pub fn new(lines: Lines) -> Self {
        Self { lexer: Lexer::new(lines), held: VecDeque::new(), games: 0 }
    }

    /// An error means that the rest of the file cannot be read. A game's own flaws show when it is played through.
    pub fn next_game(&mut self) -> Result<Option<WrittenGame>> {
        let mut draft = Draft::default();
        while draft.game.outcome.is_none()
            && let Some(token) = self.next_token()?
        {
            if draft.ends_before(&token) {
                self.held.push_front(token);
                break;
            }
            draft.add(token);
        }
        if draft.depth > 0 {
            draft.flaw(draft.variation_line, "a variation lacks its `)`".to_owned());
        }
        let mut game = draft.game;
        if draft.may_have_ended && game.outcome.is_none() {
            game.moves.pop();
        }
        if game.tags.is_empty() && game.moves.is_empty() && game.flaw.is_none() && game.outcome.is_none() {
            return Ok(None);
        }
        self.games += 1;
        game.number = self.games;
        Ok(Some(game))
    }

    /// A result that is written with spaces comes as one word.
    fn next_token(&mut self) -> Result<Option<Token>> {
        let Some(mut token) = self.held.pop_front().map_or_else(|| self.lexer.next(), |held| Ok(Some(held)))? else {
            return Ok(None);
        };
        if let Lexeme::Word(word) = &mut token.lexeme
            && notation::may_open_a_result(word)
        {
            while self.held.len() < 2
                && let Some(next) = self.lexer.next()?
            {
                self.held.push_back(next);
            }
            let mut joined = word.clone();
            for count in 1..=2 {
                let Some(Token { lexeme: Lexeme::Word(next), .. }) = self.held.get(count - 1) else { break };
                joined += next;
                if notation::is_result(&joined) {
                    self.held.drain(..count);
                    *word = joined;
                    break;
                }
            }
        }
        Ok(Some(token))
    }
}

impl Draft {
    /// For games that lack a result.
    fn ends_before(&self, token: &Token) -> bool {
        match &token.lexeme {
            Lexeme::Tag { name, .. } => {
                // Some programs write a lesser tag twice in one block.
                let starts_again = token.after_blank_line || matches!(name.as_str(), "event" | "fen");
                self.in_movetext || (starts_again && self.game.tags.contains_key(name))
            }
            Lexeme::Word(text) => {
                token.after_blank_line && self.depth == 0 && self.game.moves.len() > 1 && notation::opens_a_game(text)
            }
            _ => false,
        }
    }

    fn add(&mut self, Token { lexeme, line, .. }: Token) {
        if self.game.line == 0 && !matches!(lexeme, Lexeme::Comment(_)) {
            self.game.line = line;
        }
        self.in_movetext |= matches!(lexeme, Lexeme::UnclosedComment | Lexeme::VariationStart);
        match lexeme {
            Lexeme::Tag { .. } if self.game.tags.len() == MAX_TAGS => self.flaw(line, format!("over {MAX_TAGS} tags")),
            Lexeme::Tag { name, value } => drop(self.game.tags.insert(name, value)),
            Lexeme::UnclosedTag => self.flaw(line, "a tag lacks its `]`".to_owned()),
            Lexeme::UnclosedComment => self.flaw(line, "a comment lacks its `}`".to_owned()),
            Lexeme::VariationStart => {
                self.variation_line = if self.depth == 0 { line } else { self.variation_line };
                self.depth += 1;
            }
            Lexeme::VariationEnd if self.depth == 0 => self.flaw(line, "a `)` closes no variation".to_owned()),
            Lexeme::VariationEnd => self.depth -= 1,
            Lexeme::Word(_) | Lexeme::Comment(_) if self.depth > 0 => {}
            Lexeme::Word(text) => self.add_word(&text, line),
            Lexeme::Comment(text) => {
                if let Some(last) = self.game.moves.last_mut() {
                    last.clock_ms = last.clock_ms.or_else(|| notation::clock_ms(&text));
                }
            }
        }
    }

    fn add_word(&mut self, text: &str, line: u64) {
        // No one castles on the first move of an ordinary game.
        let is_first = self.game.moves.is_empty() && self.game.flaw.is_none() && self.game.tag("fen").is_none();
        let is_forfeit = is_first && notation::plain(text) == notation::BOTH_LOSE;
        let word = if is_forfeit { Word::Result(Outcome::Open) } else { notation::word(text) };
        self.in_movetext |= word != Word::Ornament;
        match word {
            Word::Move(_) if self.game.moves.len() == MAX_PLIES => self.flaw(line, format!("over {MAX_PLIES} plies")),
            // After a flaw, the position is unknown.
            Word::Move(san) if self.game.flaw.is_none() => {
                self.game.moves.push(WrittenMove { san, line, clock_ms: None });
                let is_as_written = |result| notation::plain(result).replace(' ', "") == notation::plain(text);
                self.may_have_ended = self.game.tag("result").is_some_and(is_as_written);
            }
            Word::Result(outcome) => self.game.outcome = Some(outcome),
            Word::Unknown => {
                let shown: String = text.chars().take(40).collect();
                self.flaw(line, format!("{shown:?} is not a move in English algebraic notation"));
            }
            Word::Move(_) | Word::Ornament => {}
        }
    }

    fn flaw(&mut self, line: u64, what: String) {
        self.game.flaw.get_or_insert((line, what));
    }
}
