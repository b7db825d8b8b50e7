//! The command line of `flagfall admin`.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum, value_parser};
use flagfall_api::{ClientId, Label, Name, Remark, StaffRole, Tag, Verdict};
use flagfall_game::{GameId, Variant};

#[derive(Args)]
pub struct Admin {
    #[command(subcommand)]
    pub task: Task,
    /// Print tables as CSV, for a spreadsheet
    #[arg(long, global = true)]
    pub csv: bool,
    #[command(flatten)]
    pub connection: Connection,
}

#[derive(Args)]
#[command(next_help_heading = "Finding the server")]
pub struct Connection {
    /// The server's data folder, which has its admin address and token
    #[arg(long, global = true, env = "FLAGFALL_DATA_DIR", default_value = crate::folder::DEFAULT, value_name = "DIR")]
    pub data_dir: PathBuf,
    /// Its admin listener, such as http://127.0.0.1:8081, if there is no data folder to ask
    #[arg(long, global = true, env = "FLAGFALL_ADMIN_URL", value_name = "URL")]
    pub admin_url: Option<String>,
    /// Its admin token, likewise
    #[arg(long, global = true, env = "FLAGFALL_ADMIN_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    pub admin_token: Option<String>,
}

#[derive(Subcommand)]
pub enum Task {
    /// Make an account for each row of a member list: all of them, or none
    ///
    /// The list needs a column "Name", or "First name" and "Last name". It may have "Rating" (400 to 3,200) and
    /// "Password". Members without a password get a new one, which is printed only now.
    Import(MemberList),
    /// Make one account, and print its password
    Add {
        name: Name,
        /// From 400 to 3,200 [default: 1500]
        #[arg(long)]
        rating: Option<u16>,
        /// A group to put them in. Repeat it for more
        #[arg(long, value_name = "NAME")]
        group: Vec<Label>,
    },
    /// List members and bots
    Members(Selection),
    /// Show a player's standing, and what staff have done to them
    Show { name: Name },
    /// Give members new passwords for their sign-in cards, and sign them out
    Cards {
        #[arg(required_unless_present = "group")]
        names: Vec<Name>,
        /// All of this group, but for staff
        #[arg(long, value_name = "NAME")]
        group: Option<Label>,
    },
    /// List the groups
    Groups,
    /// Make, change or delete a group
    Group {
        group: Label,
        #[arg(long, num_args = 1.., value_name = "NAME")]
        add: Vec<Name>,
        #[arg(long, num_args = 1.., value_name = "NAME")]
        remove: Vec<Name>,
        /// Its members stay
        #[arg(long, conflicts_with_all = ["add", "remove"])]
        delete: bool,
    },
    /// Give a member another name
    Rename {
        #[command(flatten)]
        subject: Subject,
        new_name: Name,
    },
    /// Show a player a warning, until they dismiss it
    Warn { name: Name, text: Remark },
    /// Give a member a new password, and revoke all their tokens
    ResetPassword(Subject),
    /// Sign a player out everywhere, and keep them out
    Ban(Term),
    /// Let a banned player sign in again
    Unban(Subject),
    /// Keep a player from chatting
    Mute(Term),
    /// Let a muted player chat again
    Unmute(Subject),
    /// Give a player's opponents back the rating that they lost to them
    Refund {
        #[command(flatten)]
        subject: Subject,
        /// How far back to go
        #[arg(long, default_value_t = 30)]
        days: u16,
    },
    /// Let a member who has lost their second factor sign in without it
    RemoveSecondFactor(Subject),
    /// Replace a member's roles
    Roles {
        name: Name,
        /// organiser, moderator or admin
        #[arg(required_unless_present = "none", value_parser = role)]
        roles: Vec<StaffRole>,
        /// Take them all away
        #[arg(long, conflicts_with = "roles")]
        none: bool,
    },
    /// Close an account for good. Its games stay, anonymous
    Close {
        #[command(flatten)]
        subject: Subject,
        /// Confirm that this cannot be undone
        #[arg(long)]
        yes: bool,
    },
    /// Start a game for each row of a pairing list: all of them, or none
    ///
    /// The list needs the columns "White" and "Black". Write "bye" opposite a player who has no game. Each clock waits
    /// until its player has the game open.
    Round(Round),
    /// List the games that are running
    Games,
    /// End a game without a result
    Abort(Case),
    /// End a game with a result, which counts like any other
    Adjudicate {
        #[command(flatten)]
        case: Case,
        /// Who has won. 1-0, 0-1 and 1/2-1/2 will do too
        #[arg(ignore_case = true)]
        result: Winner,
    },
    /// Change what a finished game counts as in its event's standings. The game and its ratings stay as they are
    Correct {
        #[command(flatten)]
        case: Case,
        /// Who has won. 1-0, 0-1 and 1/2-1/2 will do too
        #[arg(ignore_case = true)]
        result: Winner,
    },
    /// Print an event's results or standings as CSV, or its games as PGN
    Export {
        /// As it was given to `round --event`
        event: Tag,
        /// What to print
        #[arg(long = "as", default_value = "results", ignore_case = true, value_name = "FORM")]
        form: Form,
    },
    /// Show players' reports, each with its game and chat
    Reports {
        /// Include those that are resolved
        #[arg(long)]
        all: bool,
    },
    /// Mark a game's reports as dealt with
    Resolve(Case),
    /// List the open fair-play cases
    Cases,
    /// Show what an engine has made of a player's latest games, or of an event's players
    Evidence {
        #[arg(required_unless_present = "event", conflicts_with = "event")]
        name: Option<Name>,
        #[arg(long, value_name = "NAME")]
        event: Option<Tag>,
    },
    /// Have a player's latest games analysed before others
    Analyse { name: Name },
    /// Mark a player's cases as dealt with
    CloseCases(Subject),
    /// Add puzzles from Lichess's puzzle file, as CSV or .zst. A bad row is named and skipped
    ImportPuzzles { file: PathBuf },
    /// Print a one-time link that makes the site's first admin
    SetupLink,
    /// Show the site's settings, after any changes
    Settings {
        /// Such as visibility=members, guests=off, keep_chat_days=30, keep_logs_days=none or privacy=@privacy.txt
        #[arg(value_name = "NAME=VALUE")]
        changes: Vec<String>,
    },
    /// Show the words that screen names and chat, after any changes
    Words {
        #[arg(long, num_args = 1.., value_name = "WORD")]
        add: Vec<Label>,
        #[arg(long, num_args = 1.., value_name = "WORD")]
        remove: Vec<Label>,
    },
    /// Show how the site is doing. It fails if something is wrong
    Health,
    /// List the backups that the site has made
    Backups {
        /// Start one first
        #[arg(long)]
        now: bool,
    },
    /// Save one of those backups in the current folder
    Download { backup: String },
    /// Show what staff have done, the latest first
    Audit {
        /// How many entries
        #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=10_000))]
        limit: u32,
    },
}

#[derive(Args)]
pub struct List {
    /// An .xlsx workbook, or CSV with commas, semicolons or tabs
    pub file: PathBuf,
    /// What the file was saved in, if that is not UTF-8: Excel's plain CSV is often windows-1252
    #[arg(long, default_value = "utf-8", value_name = "NAME")]
    pub encoding: String,
    /// Check the list and show what it means, but change nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct MemberList {
    #[command(flatten)]
    pub list: List,
    /// Update those who have an account, whose passwords stay. It also reads a column "Group" or "Class"
    #[arg(long)]
    pub update: bool,
    /// What each column means, in place of its heading: name, first_name, last_name, rating, password, group or ignore
    #[arg(long, value_name = "MEANING,…")]
    pub columns: Option<String>,
    /// A group to put them all in
    #[arg(long, value_name = "NAME")]
    pub group: Option<Label>,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Selection {
    /// Only the first 50 with a word that starts so
    #[arg(long, value_name = "TEXT")]
    pub search: Option<String>,
    /// Only this group's
    #[arg(long, value_name = "NAME")]
    pub group: Option<Label>,
    /// Only those who have a role
    #[arg(long)]
    pub staff: bool,
}

#[derive(Args)]
pub struct Term {
    #[command(flatten)]
    pub subject: Subject,
    /// How long, such as 30m, 12h or 7d [default: until it is lifted]
    #[arg(long = "for", value_parser = seconds, value_name = "TIME")]
    pub for_s: Option<u32>,
}

#[derive(Args)]
pub struct Round {
    #[command(flatten)]
    pub list: List,
    /// Minutes plus seconds a move, such as 10+5; days a move, such as 3d; or untimed
    #[arg(long, value_name = "CLOCK")]
    pub time_control: String,
    /// Such as chess960 or crazyhouse. In Chess960, all boards get the same position
    #[arg(long, value_name = "NAME")]
    pub variant: Option<Variant>,
    /// The event's name. Its rounds share standings and a page for spectators
    #[arg(long, value_name = "NAME")]
    pub event: Option<Tag>,
    /// Let the games change ratings
    #[arg(long)]
    pub rated: bool,
    /// How far behind the players everyone else sees the games
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u16).range(..=3_600), value_name = "SECONDS")]
    pub delay_s: u16,
    /// A tournament's rules: nobody can abort or take back, a missed first move loses, and a bye scores a point
    #[arg(long)]
    pub strict: bool,
    /// How long a strict game waits for each first move [default: 120]
    #[arg(long, requires = "strict", value_parser = value_parser!(u16).range(1..=3_600), value_name = "SECONDS")]
    pub no_show_s: Option<u16>,
    /// Let one player sit at several boards
    #[arg(long)]
    pub simultaneous: bool,
    /// A name of your choosing for this round, such as spring-open-3. Run again with it, the command starts nothing new
    #[arg(long, value_name = "TEXT")]
    pub key: Option<ClientId>,
}

#[derive(Args)]
pub struct Subject {
    /// In any letter case
    pub name: Name,
    /// For the audit log
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<Remark>,
}

#[derive(Args)]
pub struct Case {
    /// A game's id, or its link
    #[arg(value_parser = game)]
    pub game: GameId,
    /// For the audit log
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<Remark>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Winner {
    #[value(alias = "1-0")]
    White,
    #[value(alias = "0-1")]
    Black,
    #[value(aliases = ["1/2-1/2", "1/2", "½-½"])]
    Draw,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    Results,
    Standings,
    Pgn,
}

impl From<Winner> for Verdict {
    fn from(winner: Winner) -> Self {
        match winner {
            Winner::White => Self::WhiteWon,
            Winner::Black => Self::BlackWon,
            Winner::Draw => Self::Draw,
        }
    }
}

fn role(text: &str) -> Result<StaffRole, &'static str> {
    text.trim().parse().or(Err("write organiser, moderator or admin"))
}

fn seconds(text: &str) -> Result<u32, &'static str> {
    let length = |span: jiff::Span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok();
    let seconds = text.trim().parse().ok().and_then(length).and_then(|length| length.as_secs().try_into().ok());
    seconds.ok_or("write a time such as 30m, 12h, 7d or 2w")
}

fn game(text: &str) -> Result<GameId, flagfall_game::InvalidId> {
    let path = text.trim().split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    path.rsplit('/').next().unwrap_or_default().parse()
}
