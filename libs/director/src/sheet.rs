//! All that is stored of one tournament, and what a decision changes in it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Bound::{Excluded, Unbounded},
};

use flagfall_game::{GameId, Moment, PlayerId};

use crate::{Board, Entrant, Head, Refusal};

/// An entrant's, from 1 in the order of entry. Unlike a start number, it never changes.
pub type Number = u32;

/// A round, and a board in it.
type Place = (u32, u32);

/// How much someone may know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Arbiter,
    PublicAt(Moment),
}

impl Sight {
    pub(crate) fn knows(self, public_at: Moment) -> bool {
        match self {
            Self::Arbiter => true,
            Self::PublicAt(now) => public_at <= now,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Sheet {
    pub head: Head,
    entrants: BTreeMap<Number, Entrant>,
    boards: BTreeMap<Place, Board>,
    /// The rest are indexes, so that a step in an arena costs what has changed, not all that has been played.
    by_player: HashMap<PlayerId, Number>,
    cards: HashMap<Number, Vec<Place>>,
    undecided: BTreeSet<Place>,
}

/// Each entrant or board replaces the one of its number.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    pub head: Option<Head>,
    pub entrants: Vec<Entrant>,
    pub boards: Vec<Board>,
    /// A tournament to make, unless it exists.
    pub successor: Option<Head>,
}

impl Sheet {
    pub fn new(head: Head) -> Self {
        let (entrants, boards, by_player, cards, undecided) = Default::default();
        Self { head, entrants, boards, by_player, cards, undecided }
    }

    pub fn apply(&mut self, Changes { head, entrants, boards, .. }: Changes) {
        head.into_iter().for_each(|head| self.head = head);
        for entrant in entrants {
            self.by_player.extend(entrant.player.map(|player| (player, entrant.number)));
            self.entrants.insert(entrant.number, entrant);
        }
        for board in boards {
            let place = (board.round, board.number);
            for entrant in board.black.into_iter().chain([board.white]) {
                let card = self.cards.entry(entrant).or_default();
                card.binary_search(&place).err().into_iter().for_each(|at| card.insert(at, place));
            }
            match board.verdict {
                None => self.undecided.insert(place),
                Some(_) => self.undecided.remove(&place),
            };
            self.boards.insert(place, board);
        }
    }

    pub fn entrants(&self) -> impl DoubleEndedIterator<Item = &Entrant> {
        self.entrants.values()
    }

    /// Of a number that a board or a standing has.
    pub fn entrant(&self, number: Number) -> &Entrant {
        &self.entrants[&number]
    }

    pub fn find_entrant(&self, number: Number) -> Result<&Entrant, Refusal> {
        self.entrants.get(&number).ok_or(Refusal::NoSuch("entrant"))
    }

    pub fn entrant_of(&self, player: PlayerId) -> Option<&Entrant> {
        self.by_player.get(&player).map(|&number| self.entrant(number))
    }

    /// In the order of their rounds and numbers.
    pub fn boards(&self, sight: Sight) -> impl DoubleEndedIterator<Item = &Board> {
        self.boards.values().filter(move |board| sight.knows(board.public_at))
    }

    pub fn boards_after(&self, place: Place, sight: Sight) -> impl Iterator<Item = &Board> {
        let later = self.boards.range((Excluded(place), Unbounded)).map(|(_, board)| board);
        later.filter(move |board| sight.knows(board.public_at))
    }

    /// The latest first.
    pub fn boards_before(&self, place: Place, sight: Sight) -> impl Iterator<Item = &Board> {
        let earlier = self.boards.range(..place).rev().map(|(_, board)| board);
        earlier.filter(move |board| sight.knows(board.public_at))
    }

    /// How many games are being played.
    pub fn ongoing(&self, sight: Sight) -> usize {
        self.boards(sight).filter(|board| board.has_game && board.verdict(sight).is_none()).count()
    }

    pub fn round(&self, round: u32) -> impl DoubleEndedIterator<Item = &Board> {
        self.boards.range((round, 0)..=(round, u32::MAX)).map(|(_, board)| board)
    }

    pub fn shown_round(&self, round: u32, sight: Sight) -> impl DoubleEndedIterator<Item = &Board> {
        self.round(round).filter(move |board| sight.knows(board.public_at))
    }

    pub fn board(&self, round: u32, number: u32) -> Result<&Board, Refusal> {
        self.boards.get(&(round, number)).ok_or(Refusal::NoSuch("board"))
    }

    /// One entrant's boards, the first first.
    pub fn card(&self, entrant: Number) -> impl DoubleEndedIterator<Item = &Board> {
        self.cards.get(&entrant).into_iter().flatten().map(|place| &self.boards[place])
    }

    pub fn undecided(&self) -> impl Iterator<Item = &Board> {
        self.undecided.iter().map(|place| &self.boards[place])
    }

    pub fn game_at(&self, board: &Board) -> Option<GameId> {
        board.has_game.then(|| GameId::of_tournament(self.head.id, board.round, board.number))
    }

    /// As far as this sheet knows.
    pub fn running_game(&self, round: u32, number: u32) -> Result<Option<GameId>, Refusal> {
        self.board(round, number).map(|board| self.game_at(board).filter(|_| board.verdict.is_none()))
    }

    pub(crate) fn with_head(&self, change: impl FnOnce(&mut Head)) -> Changes {
        let mut head = self.head.clone();
        change(&mut head);
        Changes { head: Some(head), ..Changes::default() }
    }
}
