//! Tournaments in virtual time, with a store that only applies.

mod arena;
mod import;
mod rounds;

pub(crate) use flagfall_game::{ByColor, Moment, PlayerId, Terms, TournamentId};

pub(crate) use crate::{BoardResult::*, *};

struct Hall {
    sheet: Sheet,
    now: Moment,
}

fn account(number: u32) -> PlayerId {
    PlayerId::from_entropy(number.into())
}

impl Hall {
    /// Its entrants' numbers are their start numbers.
    fn open(plan: Plan, players: u32) -> Self {
        let terms = Terms { timing: "5+0".parse().unwrap(), ..Terms::default() };
        let plan = Plan { no_show_s: 120, tie_breaks: plan.system.usual_tie_breaks(), ..plan };
        let plan = plan.checked(&terms, Moment(0)).unwrap();
        let head =
            Head { id: TournamentId::from_entropy(0), arbiter: account(0), terms, plan, progress: Progress::default() };
        let mut hall = Self { sheet: Sheet::new(head), now: Moment(1) };
        (1..=players).for_each(|number| hall.join(number).unwrap());
        hall
    }

    fn of(system: System, players: u32) -> Self {
        Self::open(Plan { system, rounds: (system == System::Swiss).then_some(4), ..Plan::default() }, players)
    }

    fn apply(&mut self, decide: impl FnOnce(&Sheet, Moment) -> Result<Changes, Refusal>) -> Result<(), Refusal> {
        let changes = decide(&self.sheet, self.now)?;
        self.sheet.apply(changes);
        Ok(())
    }

    fn step(&mut self, decide: impl FnOnce(&Sheet, Moment) -> Changes) {
        self.apply(|sheet, now| Ok(decide(sheet, now))).unwrap();
    }

    fn join(&mut self, number: u32) -> Result<(), Refusal> {
        let rating = Some(2_500 - 10 * number as u16);
        let applicant =
            Applicant { player: Some(account(number)), name: format!("Player {number}"), rating, team: None };
        self.apply(|sheet, now| sheet.join(&applicant, None, now))
    }

    /// White and Black at each board that has no result, with 0 for nobody.
    fn open_boards(&self) -> Vec<(Number, Number)> {
        self.sheet.undecided().map(|board| (board.white, board.black.unwrap_or(0))).collect()
    }

    fn start(&mut self) -> Vec<(Number, Number)> {
        self.apply(|sheet, now| sheet.start(&sheet.pair()?, now)).unwrap();
        self.open_boards()
    }

    /// Gives every open board a result, and does what then follows by itself.
    fn play(&mut self, mut result: impl FnMut(Number, Number) -> BoardResult) {
        self.now = self.now + 1_000;
        let mut end = |it: &Board| {
            let result = result(it.white, it.black.unwrap());
            GameResult { place: (it.round, it.number), result, at: self.now, berserk: ByColor::default() }
        };
        let ends = Vec::from_iter(self.sheet.undecided().map(&mut end));
        self.step(|sheet, _| sheet.record(&ends));
        self.step(Sheet::go_on);
    }

    /// Entrants and their points, from the first place down.
    fn table(&self, sight: Sight) -> Vec<(Number, f64)> {
        self.sheet.standings(sight).rows.iter().map(|row| (row.entrant, row.points)).collect()
    }
}

fn stronger_wins(white: Number, black: Number) -> BoardResult {
    if white < black { WhiteWon } else { BlackWon }
}

#[test]
fn entry_needs_the_code_and_a_rating_in_range_unless_the_arbiter_makes_it() {
    let plan = Plan { rounds: Some(3), entry_code: Some("Rook".into()), rating_max: Some(1_600), ..Plan::default() };
    let hall = Hall::open(plan, 0);
    let applicant =
        |rating| Applicant { player: Some(account(1)), name: "Ann".into(), rating: Some(rating), team: None };
    let join = |rating, code| hall.sheet.join(&applicant(rating), code, hall.now).map(|changes| changes.entrants.len());
    let answers = [join(1_600, None), join(1_601, Some("rook")), join(1_600, Some("rook"))];
    assert_eq!(answers, [Err(Refusal::WrongCode), Err(Refusal::OutOfRange(1_601)), Ok(1)]);
    assert_eq!(hall.sheet.add(&applicant(2_000), hall.now).unwrap().entrants.len(), 1);
}

#[test]
fn whoever_leaves_before_the_start_frees_their_place() {
    let mut hall = Hall::of(System::RoundRobin, 50);
    assert_eq!(hall.join(51), Err(Refusal::Full(50)));
    hall.step(|sheet, _| sheet.withdraw(account(7)));
    assert_eq!([51, 52, 7].map(|number| hall.join(number)), [Ok(()), Err(Refusal::Full(50)), Err(Refusal::Full(50))]);
}

#[test]
fn a_second_forfeit_withdraws_behind_the_delay_and_a_correction_undoes_that() {
    let mut hall = Hall::of(System::RoundRobin, 4);
    hall.sheet.head.terms.broadcast_delay_s = 60;
    for _ in 0..2 {
        hall.start();
        hall.play(|white, black| match (white, black) {
            (4, _) => WhiteForfeited,
            (_, 4) => BlackForfeited,
            _ => Draw,
        });
    }
    let seen = [62_000, 62_001].map(|at| hall.sheet.entrant(4).is_seen_withdrawn(Sight::PublicAt(Moment(at))));
    assert_eq!(seen, [false, true]);
    hall.apply(|sheet, now| sheet.enter_result(1, 1, Draw, now)).unwrap();
    assert!(!hall.sheet.entrant(4).is_withdrawn);
}

#[test]
fn a_finished_knockout_keeps_a_champion() {
    let mut hall = Hall::of(System::Knockout, 2);
    hall.start();
    hall.play(stronger_wins);
    let is_taken = |result| hall.sheet.enter_result(1, 1, result, hall.now).is_ok();
    assert_eq!([Draw, BlackWon].map(is_taken), [false, true]);
}

#[test]
fn a_weekly_tournament_makes_its_successor_when_it_starts_or_finds_no_players() {
    let weekly = Plan { rounds: Some(3), starts_at: Some(Moment(5_000)), repeats_weekly: true, ..Plan::default() };
    let sheet = Hall::open(weekly.clone(), 2).sheet;
    assert_eq!([4_999, 5_000].map(|at| sheet.due(Moment(at))), [Due::At(Moment(5_000)), Due::Round]);
    let next = sheet.start(&sheet.pair().unwrap(), Moment(5_000)).unwrap().successor.unwrap();
    assert_eq!((next.plan.starts_at, next.progress), (Some(Moment(604_805_000)), Progress::default()));

    let lonely = Hall::open(weekly, 1).sheet;
    assert_eq!((lonely.pair(), lonely.give_up(0, Moment(6_000))), (Err(Refusal::TooFewPlayers), Changes::default()));
    let given_up = lonely.give_up(0, Moment(605_000));
    assert_eq!((given_up.head.unwrap().progress.status, given_up.successor.unwrap().id), (Status::Cancelled, next.id));
}

#[test]
fn a_board_waits_for_a_player_who_is_busy_elsewhere_and_then_is_forfeited() {
    let mut hall = Hall::of(System::Swiss, 4);
    assert_eq!(hall.start(), [(1, 3), (4, 2)]);
    let call = |at| hall.sheet.call_to_boards(|player| player == account(3), hall.now + at).boards;
    assert_eq!(Vec::from_iter(call(119_999).iter().map(|board| (board.number, board.verdict))), [(2, None)]);
    assert_eq!(call(120_000)[0].result(Sight::Arbiter), Some(BlackForfeited));
}

#[test]
fn the_public_sees_no_result_and_no_pairing_that_follows_from_one_before_its_time() {
    let mut hall = Hall::of(System::Knockout, 4);
    hall.sheet.head.terms.broadcast_delay_s = 60;
    for _ in 0..2 {
        hall.start();
        hall.play(stronger_wins);
    }
    let seen = |at| {
        let sight = Sight::PublicAt(Moment(at));
        (hall.sheet.boards(sight).count(), hall.table(sight)[0].1, hall.sheet.head.status(sight))
    };
    let expected = [(2, 0.0, Status::Running), (3, 1.0, Status::Running), (3, 2.0, Status::Finished)];
    assert_eq!([61_000, 61_001, 62_001].map(seen), expected);
    assert_eq!(hall.sheet.standings(Sight::PublicAt(hall.now)).true_until, Some(Moment(61_001)));
}

#[test]
fn what_is_stored_goes_on_reading() {
    let board = r#"{"round":2,"number":3,"leg":1,"white":4,"black":5,"made_at":6,"public_at":7,"has_game":true,
        "verdict":{"result":"+/-","at":8,"public_at":9,"berserk":[true,false]}}"#;
    assert_eq!(serde_json::from_str::<Board>(board).unwrap().result(Sight::Arbiter), Some(BlackForfeited));
    let stored = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap();
    let entrant = stored(
        r#"{"number":1,"rating":1500,"seed":2,"team":0,"is_withdrawn":true,"has_left":true,"dropped_at":5,
        "is_checked_in":true,"since":3,"byes":{"4":1},"acceleration":{"1":2}}"#,
    );
    assert_eq!(serde_json::to_value(serde_json::from_value::<Entrant>(entrant.clone()).unwrap()).unwrap(), entrant);
    let plan = stored(
        r#"{"name":"Open","system":"team_match","rounds":5,"is_double":true,"duration_s":60,"starts_at":1,
        "repeats_weekly":true,"pause_s":2,"no_show_s":3,"tie_breaks":["BH"],"over_the_board":true,"rating_min":4,
        "bars_bots":true,"rating_max":5,"entry_code":"x","needs_check_in":true,"is_accelerated":true,"is_simultaneous":true,
        "teams":["A","B"],"apart":[{"rounds":{"start":1,"end":9},"entrants":[1,2]}],"top_seed_has_black":true}"#,
    );
    assert_eq!(serde_json::to_value(serde_json::from_value::<Plan>(plan.clone()).unwrap()).unwrap(), plan);
    let progress = stored(
        r#"{"status":"finished","round":1,"field":2,"began_at":3,"is_paused":true,
        "ending":"no_legal_round","end_public_at":4}"#,
    );
    assert_eq!(serde_json::to_value(serde_json::from_value::<Progress>(progress.clone()).unwrap()).unwrap(), progress);
}
