//! From a command to the change that it makes, or the reason that it makes none.

use shakmaty::{Color, Move, Position, uci::UciMove};

use super::Table;
use crate::{
    Action, Answer, Change, Command, DeviceId, Mode, Moment, Outcome, PlayedMove, Presence, Reason, Rejection, Seq,
    Stakes, Timing, Verb,
};

/// How many commands other than moves one side may log in a game. The rules already bound its moves.
const MAX_ASIDES: usize = 1_000;

#[derive(Debug, Clone, Copy)]
pub(super) enum Decision {
    Log(Change),
    Premove(Option<PlayedMove>),
    Repeat(Seq),
}

impl Table {
    /// The order of these checks is part of the public API.
    pub(super) fn decide(&self, command: &Command, color: Color, now: Moment) -> Result<Decision, Rejection> {
        if let Some((seq, verb)) = self.game.receipt(color, command.key) {
            let is_same = verb == command.action.verb() && self.repeats(command.action, seq);
            return if is_same { Ok(Decision::Repeat(seq)) } else { Err(Rejection::KeyReused) };
        }
        if self.game.outcome().is_some() {
            return Err(Rejection::GameOver);
        }
        self.check_lease(command, color, now)?;

        let change = match command.action {
            Action::Premove(None) => return Ok(Decision::Premove(None)),
            Action::Move(_) | Action::Premove(_) | Action::Claim | Action::ClaimDraw if self.game.is_paused() => {
                return Err(Rejection::Paused);
            }
            Action::Abort | Action::Takeback(_) if self.game.setup().terms.strict.is_some() => {
                return Err(Rejection::Strict);
            }
            Action::Berserk => self.berserk(color)?,
            Action::Premove(Some(premove)) if color != self.game.turn() => {
                self.check_ply(premove, self.next_ply() + 1)?;
                return Ok(Decision::Premove(Some(premove)));
            }
            Action::Move(sent) | Action::Premove(Some(sent)) => {
                let played = self.check_move(color, sent)?;
                let lag_credit_ms = self.lag_allowance_ms(command.round_trip_ms).min(self.turn_cost_ms(now));
                self.moved(played, self.think_ms(now), lag_credit_ms, false)
            }
            Action::Resign => self.end(Outcome::won(!color, Reason::Resign), now),
            Action::Abort if self.game.both_have_moved() => return Err(Rejection::TooLateToAbort),
            Action::Abort => self.end(Outcome::without_winner(Reason::Aborted), now),
            Action::Claim => self.claim(color, Outcome::claim(self.game.position()), now)?,
            Action::ClaimDraw => self.claim(color, Outcome::without_winner(Reason::DisconnectForfeit), now)?,
            Action::Takeover if self.is_correspondence() => self.check_quota(color).map(|()| Change::Noted)?,
            Action::Takeover => self.check_quota(color).map(|()| self.lease_for(color, command.device))?,
            Action::Draw(answer) => self.draw(color, answer, now)?,
            Action::Takeback(answer) => self.takeback(color, answer)?,
        };
        Ok(Decision::Log(change))
    }

    /// Whether the event `seq`, which came from the same verb, came from this very action.
    fn repeats(&self, action: Action, seq: Seq) -> bool {
        match (action, self.game.log()[seq as usize - 1].change) {
            (Action::Move(sent) | Action::Premove(Some(sent)), Change::Moved { uci, .. }) => {
                let before = self.game.as_of(seq - 1);
                sent.ply as usize == before.plies().len() + 1
                    && sent.uci.to_move(before.position()).is_ok_and(|played| before.uci_of(played) == uci)
            }
            (Action::Premove(None), _) => false,
            _ => true,
        }
    }

    fn check_lease(&self, command: &Command, color: Color, now: Moment) -> Result<(), Rejection> {
        if self.is_correspondence() {
            return Ok(());
        }
        let lease = self.game.lease(color);
        if command.epoch.is_some_and(|epoch| epoch != lease.epoch) {
            return Err(Rejection::StaleEpoch { current: lease.epoch });
        }
        let is_free = |holder| holder == command.device || self.company.attendance.lease_has_lapsed(color, holder, now);
        if command.action == Action::Takeover || lease.device.is_none_or(is_free) {
            Ok(())
        } else {
            Err(Rejection::NotLeaseHolder)
        }
    }

    fn check_quota(&self, color: Color) -> Result<(), Rejection> {
        let receipts = self.game.log().iter().filter_map(|event| event.receipt);
        let asides = receipts.filter(|receipt| receipt.by == color && receipt.verb != Verb::Move).count();
        if asides < MAX_ASIDES { Ok(()) } else { Err(Rejection::TooManyCommands) }
    }

    pub(super) fn next_ply(&self) -> u32 {
        self.game.plies().len() as u32 + 1
    }

    fn check_ply(&self, sent: PlayedMove, expected: u32) -> Result<(), Rejection> {
        if sent.ply != expected {
            Err(Rejection::WrongMoveNumber { expected })
        } else if sent.seen.is_some_and(|seen| seen < self.game.last_takeback) {
            Err(Rejection::TakenBack)
        } else {
            Ok(())
        }
    }

    pub(super) fn check_move(&self, color: Color, sent: PlayedMove) -> Result<Move, Rejection> {
        self.check_ply(sent, self.next_ply())?;
        if color != self.game.turn() {
            return Err(Rejection::NotYourTurn);
        }
        let position = self.game.position();
        sent.uci.to_move(position).map_err(|_| match (sent.uci, position.pockets()) {
            (UciMove::Put { role, .. }, Some(pockets)) if pockets[color][role] == 0 => Rejection::EmptyPocket(sent.uci),
            _ => Rejection::IllegalMove(sent.uci),
        })
    }

    pub(super) fn moved(&self, played: Move, think_ms: u32, lag_credit_ms: u32, is_premove: bool) -> Change {
        let before_ms = self.game.clock.as_ref().map_or(0, |clock| clock.left_ms[self.game.turn()]);
        let left_ms = match self.game.setup().terms.timing {
            Timing::Clock(control) if !self.game.is_free_turn() => {
                let increment_ms = if self.game.is_berserk(self.game.turn()) { 0 } else { control.increment_ms() };
                before_ms.saturating_add(lag_credit_ms).saturating_sub(think_ms).saturating_add(increment_ms)
            }
            Timing::Clock(_) | Timing::Untimed => before_ms,
            Timing::Correspondence(turn) => turn.ms(),
        };
        Change::Moved {
            uci: self.game.uci_of(played),
            left_ms,
            lag_credit_ms: lag_credit_ms.try_into().expect("the cap is a u16"),
            is_premove,
            outcome: self.game.outcome_after(played),
        }
    }

    pub(super) fn end(&self, outcome: Outcome, now: Moment) -> Change {
        Change::Ended { outcome, left_ms: self.clock_at(now).map_or(0, |clock| clock.left_ms[self.game.turn()]) }
    }

    pub(super) fn lease_for(&self, color: Color, device: DeviceId) -> Change {
        let lease = self.game.lease(color);
        Change::Leased { color, device, epoch: lease.epoch.saturating_add(lease.device.is_some().into()) }
    }

    fn claim(&self, color: Color, outcome: Outcome, now: Moment) -> Result<Change, Rejection> {
        let has_left = matches!(self.presence(!color), Presence::Absent { claimable_at: Some(at) } if at <= now);
        if has_left && self.game.both_have_moved() && self.game.turn() != color {
            Ok(self.end(outcome, now))
        } else {
            Err(Rejection::TooEarlyToClaim)
        }
    }

    fn berserk(&self, color: Color) -> Result<Change, Rejection> {
        let terms = &self.game.setup().terms;
        let timed =
            self.game.clock.as_ref().zip(terms.timing.control()).filter(|_| terms.stakes() == Stakes::Berserkable);
        let (clock, control) = timed.ok_or(Rejection::NotBerserkable)?;
        if clock.is_berserk[color] {
            self.check_quota(color).map(|()| Change::Noted)
        } else if self.game.has_moved[color] {
            Err(Rejection::TooLateToBerserk)
        } else {
            Ok(Change::Berserk { color, left_ms: clock.left_ms[color].saturating_sub(control.base_ms() / 2) })
        }
    }

    fn draw(&self, color: Color, answer: Answer, now: Moment) -> Result<Change, Rejection> {
        let standing = self.game.draw_offer();
        match answer {
            Answer::Offer | Answer::Accept if standing == Some(!color) => {
                Ok(self.end(Outcome::without_winner(Reason::Agreement), now))
            }
            Answer::Decline if standing == Some(!color) => Ok(Change::DrawDeclined),
            Answer::Accept | Answer::Decline => Err(Rejection::NoOffer),
            Answer::Offer => {
                self.check_quota(color)?;
                let is_repeat = standing.is_some() || self.game.offered_draw_this_turn[color];
                Ok(if is_repeat { Change::Noted } else { Change::DrawOffered(color) })
            }
        }
    }

    fn takeback(&self, color: Color, answer: Answer) -> Result<Change, Rejection> {
        if self.game.setup().terms.mode == Mode::Rated {
            return Err(Rejection::RatedTakeback);
        }
        let plies_for = |asker| self.game.plies_to_take_back(asker).ok_or(Rejection::NothingToTakeBack);
        let standing = self.game.takeback_offer();
        match answer {
            Answer::Accept if standing == Some(!color) => Ok(Change::TakenBack { plies: plies_for(!color)? }),
            Answer::Decline if standing == Some(!color) => Ok(Change::TakebackDeclined),
            Answer::Accept | Answer::Decline => Err(Rejection::NoOffer),
            // The two sides' takebacks undo different moves, so a counter-offer is no consent: it replaces the offer.
            Answer::Offer => {
                plies_for(color)?;
                self.check_quota(color)?;
                Ok(if standing == Some(color) { Change::Noted } else { Change::TakebackOffered(color) })
            }
        }
    }
}
