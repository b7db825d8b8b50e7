//! The words that head a list's columns, in spreadsheets and in pairing programs.
//!
//! A vocabulary is a string of words as [`key`] writes them.

use flagfall_api::MemberColumn;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// These outrank all other headings of the same meaning, and a list cannot have two of them for one.
const STANDARD: &str = "name fullname username member player playername pupil student studentname firstname \
    givenname forename lastname familyname surname rating elo password white whiteplayer whitename black blackplayer \
    blackname";

/// Beside a column with one part of the name, these head the other part.
const BARE_NAME: &str = "name names nom nombre nome naam namn navn";
const WHOLE_NAME: &str = "fullname username spielername nomcomplet nombrecompleto nomecompleto nomprenom nometprenom \
    nombreyapellidos apellidosynombre cognomeenome cognomenome nomeecognome adsoyad adısoyadı фио";
/// Each heads a name by itself, and may say whose a name or a rating is.
const PERSON: &str = "member player pupil student participant spieler teilnehmer schuler joueur eleve jugador alumno \
    giocatore jogador speler leerling zawodnik игрок участник";
const FIRST_NAME: &str = "firstname firstnames first namefirst fname givenname givennames forename forenames \
    christianname vorname vornamen vorn rufname prenom prenome nombres voornaam fornamn fornavn etunimi imie jmeno \
    keresztnev ad adı имя";
const LAST_NAME: &str = "lastname last namelast lname familyname surname nachname familienname zuname nomdefamille \
    apellido apellidos cognome sobrenome apelido achternaam efternamn efternavn etternavn sukunimi nazwisko prijmeni \
    vezeteknev soyad soyadı фамилия";
const PASSWORD: &str = "password passwort kennwort motdepasse contrasena senha wachtwoord пароль";
const GROUP: &str = "group groups class form tutorgroup formgroup homeroom klasse gruppe classe groupe clase grupo \
    gruppo turma klas groep klass klasa grupa класс группа";

/// The key of "Рейтинг" has lost the mark on its third letter.
const RATING: &str = "ratings rating rtng rtg rat elo dwz twz nwz wertungszahl реитинг эло";
/// What may stand beside a word for a rating, from the rating that is wanted most to the one that is wanted least.
const RATING_KINDS: [&str; 4] = [
    "standard std classical classic current initial starting start chess",
    "international intl int fide i",
    "national nat naz nac local loc club uscf ecf cfc acf dsb knsb feda fsi ffe n",
    "rapide rapid blitz quick online lichess",
];
/// These head numbers that could pass for ratings.
const OTHER_NUMBER: &str = "id ident no nr num number code pin year born birth dob jahr jahrgang jg room zip postcode \
    plz phone tel ext fee paid points pts score rp perf performance tpr avg average aro tb";

/// A row with one of these is about the list, and not in it.
const TITLE: &str = "chess club school academy list members players team tournament open cup league season term round \
    class date arbiter source report schach verein schachverein liste turnier runde echecs ajedrez torneo ronda";

const WHITE: &str = "white weiß weiss blanc blancs blancas bianco brancas wit vit hvit hvid białe белые beyaz";
const BLACK: &str = "black schwarz noir noirs negras nero pretas zwart svart sort czarne черные siyah";

/// Without letter case, accents, spaces or most punctuation. It keeps the signs of a change, as in "Rtg+/-", and the
/// delimiters, which show that a row was split at the wrong one.
pub(super) fn key(text: &str) -> String {
    let plain = text.chars().take(100).nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase);
    plain.filter(|&c| c.is_alphanumeric() || ",;+±".contains(c)).collect()
}

pub(super) fn is_among(vocabulary: &str, key: &str) -> bool {
    vocabulary.split(' ').any(|word| word == key)
}

pub(super) fn is_standard(heading: &str) -> bool {
    is_among(STANDARD, &key(heading))
}

pub(super) fn is_bare_name(heading: &str) -> bool {
    is_among(BARE_NAME, without_person(&key(heading)))
}

pub(super) fn is_known(heading: &str) -> bool {
    member_column(heading) != MemberColumn::Ignore || side(heading).is_some()
}

/// Whether it has the very word, which nobody is called.
pub(super) fn says_name(heading: &str) -> bool {
    key(heading).contains("name")
}

pub(super) fn is_title(text: &str) -> bool {
    text.contains(':') || words(text).any(|word| is_among(TITLE, &word))
}

/// How much a known heading says for its row being the header.
pub(super) fn weight(heading: &str) -> usize {
    if is_standard(heading) { 3 } else { 2 }
}

fn without_person(key: &str) -> &str {
    let rests = PERSON.split(' ').filter_map(|person| key.strip_prefix(person).or(key.strip_suffix(person)));
    rests.min_by_key(|rest| rest.len()).unwrap_or(key)
}

pub(super) fn member_column(heading: &str) -> MemberColumn {
    let whole = key(heading);
    let rest = without_person(&whole);
    // The second is for "Pupil's name".
    let is =
        |vocabulary| [&whole, rest, rest.strip_prefix('s').unwrap_or(rest)].iter().any(|it| is_among(vocabulary, it));
    let is_part = |part: &str| [BARE_NAME, FIRST_NAME, LAST_NAME].iter().any(|parts| is_among(parts, &key(part)));
    let is_both_parts = heading.split_once([',', '/', '&']).is_some_and(|(one, other)| is_part(one) && is_part(other));
    match () {
        () if is(BARE_NAME) || is(WHOLE_NAME) || is_among(PERSON, &whole) || is_both_parts => MemberColumn::Name,
        () if is(FIRST_NAME) => MemberColumn::FirstName,
        () if is(LAST_NAME) => MemberColumn::LastName,
        () if is(PASSWORD) => MemberColumn::Password,
        () if is(GROUP) => MemberColumn::Group,
        () if rating_rank(heading).is_some() => MemberColumn::Rating,
        () => MemberColumn::Ignore,
    }
}

/// Where a player has several ratings, the one of the lowest rank counts.
pub(super) fn rating_rank(heading: &str) -> Option<usize> {
    let key = key(heading);
    let mut sides = RATING.split(' ').filter_map(|word| without_person(&key).split_once(word));
    sides.find_map(|(before, after)| Some(kind_rank(before)?.max(kind_rank(after)?)))
}

fn kind_rank(kinds: &str) -> Option<usize> {
    if kinds.is_empty() {
        return Some(0);
    }
    let mut words = (1..).zip(RATING_KINDS).flat_map(|(rank, words)| words.split(' ').map(move |word| (rank, word)));
    let (rank, rest) = words.find_map(|(rank, word)| Some((rank, kinds.strip_prefix(word)?)))?;
    Some(rank.max(kind_rank(rest)?))
}

/// Whether an unknown heading has a word for a rating in it, as "Elo March" does.
pub(super) fn mentions_rating(heading: &str) -> bool {
    words(heading).any(|word| rating_rank(&word).is_some() || is_among("fide uscf ecf", &word))
}

pub(super) fn is_other_number(heading: &str) -> bool {
    let key = key(heading);
    let is_joined = key.starts_with("id") || ["id", "nr", "nummer", "jahr", "avg"].iter().any(|end| key.ends_with(end));
    is_joined || key.contains(['+', '±']) || words(heading).any(|word| is_among(OTHER_NUMBER, &word))
}

fn words(heading: &str) -> impl Iterator<Item = String> {
    heading.split(|c: char| !c.is_alphabetic()).take(20).map(key)
}

/// 0 for White, and 1 for Black.
pub(super) fn side(heading: &str) -> Option<usize> {
    let key = key(heading);
    let rest = without_person(&key);
    let colour = rest.strip_prefix("name").or(rest.strip_suffix("name")).unwrap_or(rest);
    [WHITE, BLACK].iter().position(|side| is_among(side, colour))
}
