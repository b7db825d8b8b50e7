//! Taking over an event from another program's report file, to go on with it over the board.

use flagfall_game::{Moment, PlayerId, Terms, TournamentId};
use flagfall_tournament::{self as fide, Colour, Event, Outcome, Points, trf};

use crate::{
    Apart, Board, BoardResult, Changes, Entrant, Head, Number, Plan, Progress, Refusal, Sheet, Status, System, Verdict,
    refusal::require, seating,
};

fn invalid(cause: impl ToString) -> Refusal {
    Refusal::Invalid { field: "file", cause: cause.to_string() }
}

fn boards(
    event: &Event,
    round: usize,
    number_of: impl Fn(fide::Start) -> Number,
    now: Moment,
) -> Result<Vec<Board>, Refusal> {
    let mut pairs = Vec::new();
    for (&start, player) in &event.players {
        let theirs = |opponent| event.players[&opponent].outcome(round).points();
        pairs.push(match player.outcome(round) {
            Outcome::Played { opponent, colour: Colour::White, points } => {
                let results = [BoardResult::BlackWon, BoardResult::Draw, BoardResult::WhiteWon];
                let unknown = format!("player {start}'s game in round {round} does not share one point");
                require(points + theirs(opponent) == Points::ONE, "file", unknown)?;
                (start, Some(opponent), results[points.halves as usize])
            }
            Outcome::Forfeit { opponent, won } if start < opponent => {
                let absent = flagfall_game::ByColor { white: !won, black: theirs(opponent) == Points::ZERO };
                let unknown = || invalid(format!("players {start} and {opponent} both win round {round} by forfeit"));
                (start, Some(opponent), BoardResult::of_absence(absent).ok_or_else(unknown)?)
            }
            Outcome::Bye => (start, None, BoardResult::Bye),
            _ => continue,
        });
    }
    pairs.sort_by_key(|&(white, black, _)| (black.is_none(), black.unwrap_or(white).min(white)));
    let board = |((white, black, result), number): ((_, Option<_>, _), u32)| Board {
        round: round as u32,
        number,
        leg: 1,
        white: number_of(white),
        black: black.map(&number_of),
        made_at: now,
        public_at: Moment(0),
        has_game: false,
        verdict: Some(Verdict { result, at: now, public_at: Moment(0), berserk: [false; 2] }),
    };
    Ok(pairs.into_iter().zip(1..).map(board).collect())
}

impl Sheet {
    /// The head of the tournament that a TRF file describes, and its entrants and boards.
    pub fn import(text: &str, id: TournamentId, arbiter: PlayerId, now: Moment) -> Result<(Head, Changes), Refusal> {
        let trf::Report { name, event, unfinished, tie_breaks } = trf::read(text).map_err(invalid)?;
        unfinished.map_or(Ok(()), |refusal| Err(invalid(refusal)))?;
        // Other tie-breaks than the file's would change the standings without a word.
        let tie_breaks =
            tie_breaks.map_err(|cause| invalid(format!("{cause}; take it out of the record 202 or 212")))?;
        let starts = Vec::from_iter(event.players.keys().copied());
        let number_of = |start| starts.partition_point(|&other| other <= start) as Number;
        let paired = event.rounds_paired();
        let system = if event.system == fide::System::Swiss { System::Swiss } else { System::RoundRobin };
        require(
            starts.len() <= system.most_players(),
            "file",
            format!("it has over {} players", system.most_players()),
        )?;

        let mut changes = Changes::default();
        for (&start, player) in &event.players {
            let absences = player.outcomes.iter().filter(|(_, outcome)| !outcome.is_paired());
            changes.entrants.push(Entrant {
                number: number_of(start),
                name: player.name.replace(char::is_control, " "),
                rating: player.rating,
                seed: Some(number_of(start)),
                since: now,
                byes: absences.map(|(&round, outcome)| (round as u32, outcome.points().halves)).collect(),
                acceleration: player.acceleration.iter().map(|(&round, it)| (round as u32, it.halves)).collect(),
                ..Entrant::default()
            });
        }
        for round in 1..=paired {
            changes.boards.extend(boards(&event, round, number_of, now)?);
        }

        let cycle = starts.len().next_multiple_of(2) - 1;
        let is_double = system == System::RoundRobin && event.total_rounds.unwrap_or(paired) > cycle;
        if system == System::RoundRobin && paired < cycle << u32::from(is_double) {
            let is_bergers = |board: &Board| {
                let table = seating::berger(starts.len() as u32, is_double, board.round);
                board
                    .black
                    .is_none_or(|black| table.contains(&(board.white, black)) || table.contains(&(black, board.white)))
            };
            require(
                changes.boards.iter().all(is_bergers),
                "file",
                "its rounds are not Berger's, so it cannot be continued",
            )?;
        }
        let apart = |forbidden: &fide::Forbidden| Apart {
            rounds: forbidden.rounds.clone(),
            entrants: forbidden.players.iter().map(|&start| number_of(start)).collect(),
        };
        let name = name.map(|name| String::from_iter(name.chars().filter(|c| !c.is_control()).take(100)));
        let plan = Plan {
            name: name.unwrap_or_else(|| "Imported tournament".into()),
            system,
            rounds: (system == System::Swiss)
                .then(|| event.total_rounds.unwrap_or(paired + 1).clamp(paired, fide::MAX_ROUNDS) as u32),
            is_double,
            no_show_s: system.usual_no_show_s(),
            tie_breaks: tie_breaks.iter().map(|it| it.code().into()).collect(),
            over_the_board: true,
            apart: event.forbidden.iter().map(apart).collect(),
            top_seed_has_black: event.first_colour == Colour::Black,
            ..Plan::default()
        };
        let progress = match paired {
            0 => Progress::default(),
            _ => Progress {
                status: Status::Running,
                round: paired as u32,
                field: system.is_closed().then_some(starts.len()),
                began_at: Some(now),
                ..Progress::default()
            },
        };
        let terms = Terms::default();
        Ok((Head { id, arbiter, plan: plan.checked(&terms, now)?, terms, progress }, changes))
    }
}
