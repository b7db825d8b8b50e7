//! Runs one parser over many mutated inputs, and cuts one that fails down to a few bytes.

use std::panic::catch_unwind;

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

use crate::mutation::mutate;

/// How many accepted inputs are kept to be mutated further.
const MAX_KEPT: usize = 200;

pub struct Campaign {
    /// Valid inputs.
    pub seeds: Vec<Vec<u8>>,
    /// Pieces that mean something to the parser, with `|` between them.
    pub tokens: &'static [u8],
    /// How many inputs are tried, unless `PROPTEST_CASES` says otherwise.
    pub cases: usize,
    /// Panics if the input breaks a rule, and otherwise says whether it was accepted.
    pub check: fn(&[u8]) -> bool,
}

impl Campaign {
    pub fn run(self) {
        let cases = std::env::var("PROPTEST_CASES").map_or(self.cases, |cases| cases.parse().expect("PROPTEST_CASES"));
        let tokens = Vec::from_iter(self.tokens.split(|&byte| byte == b'|'));
        let random = &mut SmallRng::seed_from_u64(1);
        for seed in &self.seeds {
            assert!((self.check)(seed), "this seed is refused: {}", seed.escape_ascii());
        }
        let (mut kept, mut accepted) = (self.seeds.clone(), 0);
        for case in 0..cases {
            let parents = if random.random() { &self.seeds } else { &kept };
            let mut input = parents.choose(random).unwrap().clone();
            for _ in 0..*[1, 1, 1, 2, 2, 3, 8].choose(random).unwrap() {
                mutate(&mut input, &self.seeds, &tokens, random);
            }
            let Ok(is_accepted) = catch_unwind(|| (self.check)(&input)) else {
                panic!("case {case} fails, and so does b\"{}\"", self.shrunk(input).escape_ascii());
            };
            accepted += usize::from(is_accepted);
            if is_accepted && kept.len() < MAX_KEPT {
                kept.push(input);
            } else if is_accepted {
                kept[random.random_range(0..MAX_KEPT)] = input;
            }
        }
        println!("{accepted} of {cases} inputs were accepted");
        assert!(0 < accepted && accepted < cases, "the inputs should fall on both sides");
    }

    fn shrunk(&self, mut input: Vec<u8>) -> Vec<u8> {
        for size in [256, 64, 16, 4, 2, 1] {
            for start in (0..input.len()).step_by(size).rev() {
                let shorter = [&input[..start], &input[input.len().min(start + size)..]].concat();
                if catch_unwind(|| (self.check)(&shorter)).is_err() {
                    input = shorter;
                }
            }
        }
        input
    }
}

/// Asserts that a message has `word` and then the number of one of the input's lines.
#[track_caller]
pub fn assert_names_a_line(message: &str, word: &str, input: &[u8]) {
    let lines = 1 + input.iter().filter(|byte| b"\r\n".contains(byte)).count();
    let digits = message.split_once(word).and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next());
    let line = digits.and_then(|digits| digits.parse().ok());
    assert!(line.is_some_and(|line| (1..=lines).contains(&line)), "no place in {message:?}");
}

#[test]
#[should_panic(expected = "and so does b\"<>\"")]
fn a_planted_fault_is_found_and_cut_down() {
    let check = |input: &[u8]| {
        assert!(!input.windows(2).any(|pair| pair == b"<>"));
        true
    };
    Campaign { seeds: vec![b"some <words> here".into()], tokens: b">", cases: 2_000, check }.run();
}
