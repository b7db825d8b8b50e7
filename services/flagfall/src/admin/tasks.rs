//! The tasks of `flagfall admin`, as `--help` lists them.

use std::path::PathBuf;

use clap::{Subcommand, value_parser};
use flagfall_api::{Label, Name, Remark, StaffRole, Tag};

use super::{
    games::{Case, Form, Round, Winner},
    members::{MemberList, Selection},
    moderation::{Subject, Term, role},
};

#[derive(Subcommand)]
pub enum Task {
    /// Make an account for each row of a member list: all of them, or none
    ///
    /// The list needs a column "Name", or "First name" and "Last name". It may have "Rating" (400 to 3,200) and
    /// "Password". Members without a password get a new one, which is printed only now. A column "Group" or "Class" is read
    /// only with --update.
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
    /// Make, change or delete a group. `members --group` lists who is in it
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
        /// As it was given to `round --event`, or a tournament's id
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
        /// An event's name, or a tournament's id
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
        /// Make one first, and wait for it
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
