//! One random change to an input. It knows words, numbers and lines, but no format.

use std::ops::Range;

use rand::{Rng, rngs::SmallRng, seq::IndexedRandom};

const MAX_BYTES: usize = 8 << 10;
/// The edges of the integer types and of the project's limits, and what else a number's parser may take.
const NUMBERS: &str = "0 1 2 3 4 5 9 -1 +0 00 99 100 255 256 999 9999 65535 65536 2147483647 4294967295 4294967296 \
    9223372036854775807 -9223372036854775808 18446744073709551616 0.5 1e2 1e999 NaN inf";
/// Of two to four bytes. Some are spaces or invisible, and some change their length with their case or normal form.
const CHARACTERS: &str = "éß½İ\u{85}\u{a0}\u{301}丁１ﷺ…\u{200b}\u{2028}\u{202e}\u{feff}\u{fffd}😀";
const LINE_ENDS: [&str; 4] = ["\n", "\r", "\r\n", "\n\n"];

pub fn mutate(input: &mut Vec<u8>, seeds: &[Vec<u8>], tokens: &[&[u8]], random: &mut SmallRng) {
    let at = random.random_range(0..=input.len());
    let span = at..input.len().min(at + random.random_range(1..12));
    let byte = at..input.len().min(at + 1);
    let token = tokens.choose(random).unwrap().to_vec();
    let character = CHARACTERS.chars().collect::<Vec<_>>().choose(random).unwrap().to_string().into_bytes();
    let other = seeds.choose(random).unwrap();
    let other_at = random.random_range(0..=other.len());
    let (place, with) = match random.random_range(0..18) {
        0 | 1 => (at..at, token),
        2 | 3 => (word(input, at), token),
        // These two leave later columns where they are: by bytes, and by characters.
        4 => (at..input.len().min(at + token.len()), token),
        5 => (byte, character),
        6 => (at..at, character),
        7 => (byte, vec![random.random()]),
        8 => (span, Vec::new()),
        9 => (at..input.len(), other[other_at..].into()),
        10 => (at..input.len(), Vec::new()),
        11 => (at..at, input[span].repeat(random.random_range(1..120))),
        12 => (at..at, LINE_ENDS.choose(random).unwrap().as_bytes().into()),
        13 => (line(input, at), Vec::new()),
        14 => (line(input, at).start..line(input, at).start, other[line(other, other_at)].into()),
        choice => {
            let first_digit = input[at..].iter().position(u8::is_ascii_digit).map_or(at, |offset| at + offset);
            let mut digits = run(input, first_digit, |byte| byte.is_ascii_digit());
            let number = *Vec::from_iter(NUMBERS.split(' ')).choose(random).unwrap();
            if choice == 15 {
                // Aligned to the right, as in a file with fixed columns.
                digits.start = digits.start.min(digits.end.saturating_sub(number.len()));
                (digits.clone(), format!("{number:>0$}", digits.len()).into())
            } else {
                (digits, number.into())
            }
        }
    };
    input.splice(place, with);
    input.truncate(MAX_BYTES);
}

/// The bytes on both sides of `at` that belong together.
fn run(input: &[u8], at: usize, belongs: fn(u8) -> bool) -> Range<usize> {
    let before = input[..at].iter().rev().take_while(|&&byte| belongs(byte)).count();
    at - before..at + input[at..].iter().take_while(|&&byte| belongs(byte)).count()
}

fn word(input: &[u8], at: usize) -> Range<usize> {
    run(input, at, |byte| !b" \t\r\n,;\"".contains(&byte))
}

/// With its end.
fn line(input: &[u8], at: usize) -> Range<usize> {
    let text = run(input, at, |byte| byte != b'\n');
    text.start..input.len().min(text.end + 1)
}
