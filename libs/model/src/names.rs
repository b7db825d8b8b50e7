//! How names are compared: when two are the same, differ only in accents, or look alike.

use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use unicode_normalization::UnicodeNormalization;

use crate::text::{Name, is_invisible};

/// How the site names a guest and a closed account: a word, a dash, and this many letters and digits.
const GIVEN_NAMES: [(&str, usize); 2] = [("guest", 7), ("anonymous", 6)];
const MAX_SEARCHED_WORDS: usize = 6;

/// Without letter case, spaces or characters that show as nothing. Stored names are found by this, so it never changes.
pub fn folded(text: &str) -> String {
    let visible = text.nfkc().filter(|&c| !c.is_whitespace() && !is_invisible(c));
    // Spreadsheets and phones put these in for what was typed.
    let as_typed = |c| match c {
        '‘' | '’' => '\'',
        '‐'..='—' => '-',
        other => other,
    };
    visible
        .map(as_typed)
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .collect()
}

/// Folded, and without accents too.
pub fn unaccented(text: &str) -> String {
    // Unicode does not take a stroke for an accent, but people without the key do.
    let unstruck = |c| match c {
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        'ħ' => 'h',
        other => other,
    };
    folded(text).nfd().filter(|c| !matches!(c, '\u{300}'..='\u{36F}')).map(unstruck).collect()
}

/// Unicode's skeleton, in which confusable characters are the same, and then in lower case.
pub(crate) fn look(text: &str) -> String {
    let lower = String::from_iter(unicode_security::skeleton(text).flat_map(char::to_lowercase));
    unicode_security::skeleton(&lower).flat_map(char::to_lowercase).filter(|c| !c.is_whitespace()).collect()
}

/// Two texts look alike if they share one. There are two, because an `I` looks like an `l` and is the capital of `i`.
fn looks(text: &str) -> Vec<String> {
    let mut looks = vec![look(&String::from_iter(text.nfkc())), look(&folded(text))];
    looks.dedup();
    looks
}

/// The text with `replacement` wherever the name stands in it as whole words, in any letter case.
pub fn without_name(text: &str, name: &str, replacement: &str) -> String {
    let wanted = folded(name);
    if !folded(text).contains(&wanted) {
        return text.into();
    }
    let is_edge = |at: usize| {
        let is_spaced = |c: Option<char>| c.is_some_and(|c| c.is_numeric() || c.is_lowercase() || c.is_uppercase());
        !is_spaced(text[..at].chars().next_back()) || !is_spaced(text[at..].chars().next())
    };
    let edges = Vec::from_iter((0..=text.len()).filter(|&at| text.is_char_boundary(at) && is_edge(at)));
    let mut result = String::new();
    let mut copied = 0;
    for (index, &start) in edges.iter().enumerate() {
        let mut ends = edges[index + 1..].iter().take_while(|&&end| end - start <= 2 * name.len());
        if start >= copied
            && !text[start..].starts_with(char::is_whitespace)
            && let Some(&end) = ends.find(|&&end| folded(&text[start..end]) == wanted)
        {
            result.extend([&text[copied..start], replacement]);
            copied = end;
        }
    }
    result + &text[copied..]
}

impl Name {
    /// The form in which names are compared.
    pub fn folded(&self) -> String {
        folded(self.as_str())
    }

    /// Whether no member may have it. Paths of the Lichess API have `open` and `ai` where a name can stand.
    pub fn is_reserved(&self) -> bool {
        matches!(&*self.folded(), "open" | "ai") || GIVEN_NAMES.into_iter().any(|given| self.reads_as(given))
    }

    fn reads_as(&self, (word, tail_length): (&str, usize)) -> bool {
        let name = String::from_iter(self.as_str().nfkc().filter(|&c| !is_invisible(c)));
        if !looks(&name).iter().any(|it| it.starts_with(&look(word))) {
            return false;
        }
        let mut splits = (1..=name.len()).filter(|&at| name.is_char_boundary(at)).map(|at| name.split_at(at));
        let Some((_, rest)) = splits.find(|(head, _)| looks(head).contains(&look(word))) else { return false };
        // After a comma it is a family name.
        let tail = rest.trim_start_matches(|c: char| !c.is_alphanumeric() && c != ',');
        let is_like_an_id = tail.contains(char::is_numeric) || (tail != rest && tail.chars().count() == tail_length);
        tail.is_empty() || (tail.chars().all(char::is_alphanumeric) && is_like_an_id)
    }

    /// Whether it could pass for another name, or for none. Stored names are found by [`Name::folded`], which
    /// therefore cannot drop more characters than it does; so a new account is refused such a name.
    pub fn hides_characters(&self) -> bool {
        let folded = self.folded();
        let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>();
        folded.chars().count() < 2 || folded.chars().any(|c| ignorable.contains(c))
    }

    /// Two names look alike if they share one of these.
    pub fn looks(&self) -> Vec<String> {
        looks(self.as_str())
    }

    /// What a search finds it by the start of: the unaccented name from each of its words on.
    pub fn search_keys(&self) -> Vec<String> {
        let name = self.as_str();
        let later = name.match_indices([' ', '-', '_', '.', ',']).map(|(at, _)| at + 1);
        let mut keys = Vec::from_iter([0].into_iter().chain(later).map(|at| unaccented(&name[at..])));
        keys.dedup();
        keys.retain(|key| !key.is_empty());
        keys.truncate(MAX_SEARCHED_WORDS);
        keys
    }

    /// Of the names that are this one but for accents, the one that was meant, if that is clear.
    pub fn meant<T>(&self, mut candidates: Vec<T>, name_of: impl Fn(&T) -> &str) -> Option<T> {
        // The small letter of a Turkish İ is i, but folding keeps its dot.
        let caseless = |name: &str| folded(name).replace("i\u{307}", "i");
        if candidates.len() > 1 {
            candidates.retain(|candidate| caseless(name_of(candidate)) == caseless(self.as_str()));
        }
        candidates.pop().filter(|_| candidates.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Name {
        text.parse().unwrap()
    }

    #[test]
    fn confusable_names_look_alike_in_any_letter_case_and_accented_ones_do_not() {
        let are_alike = |one, other| name(one).looks().iter().any(|look| name(other).looks().contains(look));
        for (one, other) in [("Rook", "Rооk"), ("ROOK", "rооk"), ("Ivan", "lvan"), ("Bob", "B0b"), ("Tom", "Torn")]
        {
            assert!(are_alike(one, other), "{one} and {other}");
        }
        for (one, other) in [("José", "Jose"), ("Lila", "Llla2"), ("Mia", "Mla")] {
            assert!(!are_alike(one, other), "{one} and {other}");
        }
    }

    #[test]
    fn no_member_reads_as_a_guest_or_a_closed_account() {
        for taken in
            ["Guest", "Guest-abcdefg", "guest 12", "GUEST_7x", "Guеst‐a1b2c3d", "Anonymous-abcdef", "anonyrnous1"]
        {
            assert!(name(taken).is_reserved(), "{taken}");
        }
        for free in ["Guesthouse", "Guest, Charles", "Guest of honour", "Best Guest", "Anonymously"] {
            assert!(!name(free).is_reserved(), "{free}");
        }
    }

    #[test]
    fn accents_are_ignored_only_while_one_name_fits() {
        let meant = |typed, names: &[&'static str]| name(typed).meant(names.to_vec(), |name| name);
        assert_eq!(unaccented("Łukasz Søren-Ñ"), "lukaszsoren-n");
        assert_eq!(meant("jose", &["José"]), Some("José"));
        assert_eq!(meant("jose", &["José", "Josè"]), None);
        assert_eq!(meant("ilk", &["Ílk", "İlk"]), Some("İlk"));
    }

    #[test]
    fn a_search_starts_at_any_word() {
        assert_eq!(name("Lée, Ann-Marie").search_keys(), ["lee,ann-marie", "ann-marie", "marie"]);
    }

    #[test]
    fn a_name_is_replaced_only_as_whole_words() {
        let text = "ANN LEE cheats, ann  lee's engine; not Joann Lee or Ann Leeds";
        assert_eq!(without_name(text, "Ann Lee", "X"), "X cheats, X's engine; not Joann Lee or Ann Leeds");
        assert_eq!(without_name("是丁立人吗", "丁立人", "X"), "是X吗");
    }
}
