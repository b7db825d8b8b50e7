//! Screening names and chat with the operator's list of words.

use crate::{
    Label,
    names::{look, unaccented},
};

/// An entry is found as whole words, unless a `*` at either end lets it go on. Letter case, accents and look-alike
/// characters make no difference.
#[derive(Debug, Default)]
pub struct WordList(Vec<String>);

/// With a space on either side of each word.
fn spaced(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() || "¿¡…«»“”„‘’，。！？".contains(c));
    let words = words.map(|word| look(&unaccented(word))).filter(|word| !word.is_empty());
    format!(" {} ", Vec::from_iter(words).join(" "))
}

/// Names run their words together, as in `BigWord99`. A digit may also stand for a letter.
fn parted(text: &str, at_digits: bool) -> String {
    let mut parted = String::new();
    for c in text.chars() {
        let parts = |last: char| {
            (last.is_lowercase() && c.is_uppercase()) || (at_digits && last.is_numeric() != c.is_numeric())
        };
        if parted.ends_with(parts) {
            parted.push(' ');
        }
        parted.push(c);
    }
    parted
}

impl WordList {
    pub fn new(entries: &[Label]) -> Self {
        let pattern = |entry: &Label| {
            let entry = entry.as_str();
            let [before, after] =
                [entry.starts_with('*'), entry.ends_with('*')].map(|open| if open { "" } else { " " });
            Some(spaced(entry).trim().to_owned()).filter(|it| !it.is_empty()).map(|it| format!("{before}{it}{after}"))
        };
        Self(entries.iter().filter_map(pattern).collect())
    }

    pub fn finds(&self, text: &str) -> bool {
        let is_in = |text: String| self.0.iter().any(|pattern| text.contains(pattern));
        !self.0.is_empty()
            && [text, &parted(text, false), &parted(text, true)].into_iter().any(|text| is_in(spaced(text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_found_as_whole_words_in_any_spelling_and_a_star_opens_it() {
        let list = WordList::new(&["toad", "go away", "patz*", "*笨*", "*"].map(|entry| entry.parse().unwrap()));
        for found in ["TOAD!", "a tóad", "t0ad", "tоad", "BigToad99", "BigT0ad", "Go,  away", "patzer", "你真笨啊"]
        {
            assert!(list.finds(found), "{found}");
        }
        for clean in ["toadstool", "go on, away", "spatz", "good game", ""] {
            assert!(!list.finds(clean), "{clean}");
        }
    }
}
