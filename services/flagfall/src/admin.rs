//! `flagfall admin`: a client of the admin API. Results go to stdout, and remarks on them to stderr.

mod fair_play;
mod games;
mod members;
mod moderation;
mod oversight;
mod puzzles;
mod server;
mod settings;
mod site;
mod tasks;

use anyhow::Result;
use clap::Args;
use flagfall_api::{CardRequest, GroupChange, Verdict};

use self::{
    server::{Connection, Server},
    tasks::Task,
};

#[derive(Args)]
pub struct Admin {
    #[command(subcommand)]
    task: Task,
    /// Print tables as CSV, for a spreadsheet
    #[arg(long, global = true)]
    csv: bool,
    #[command(flatten)]
    connection: Connection,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(flags: Admin) -> Result<()> {
    let server = &Server::find(flags.connection)?;
    let style = crate::output::Style { is_csv: flags.csv };
    match flags.task {
        Task::Import(wanted) => members::import(server, style, wanted).await,
        Task::Add { name, rating, group } => members::add(server, style, &name, rating, &group).await,
        Task::Members(selection) => members::list(server, style, selection).await,
        Task::Show { name } => members::show(server, style, &name).await,
        Task::ResetPassword(subject) => members::reset_password(server, style, subject).await,
        Task::Cards { names, group } => members::cards(server, style, CardRequest { names, group }).await,
        Task::Groups => members::groups(server, style).await,
        Task::Group { group, delete: true, .. } => members::delete_group(server, &group).await,
        Task::Group { group, add, remove, .. } => {
            members::change_group(server, &group, GroupChange { add, remove }).await
        }
        Task::Rename { subject, new_name } => moderation::rename(server, subject, new_name).await,
        Task::Warn { name, text } => moderation::warn(server, &name, text).await,
        Task::Ban(term) => moderation::impose(server, term, "ban", "is banned, and signed out everywhere").await,
        Task::Unban(subject) => moderation::act(server, subject, "unban", "can sign in again").await,
        Task::Mute(term) => moderation::impose(server, term, "mute", "can no longer chat").await,
        Task::Unmute(subject) => moderation::act(server, subject, "unmute", "can chat again").await,
        Task::Refund { subject, days } => moderation::refund(server, style, subject, days).await,
        Task::Close { subject, yes } => moderation::close(server, subject, yes).await,
        Task::RemoveSecondFactor(subject) => {
            moderation::act(server, subject, "remove-second-factor", "signs in without a second factor").await
        }
        Task::Roles { name, roles, .. } => moderation::set_roles(server, &name, roles).await,
        Task::Cases => fair_play::cases(server, style).await,
        Task::Evidence { name: Some(name), .. } => fair_play::of_player(server, style, &name).await,
        Task::Evidence { event, .. } => fair_play::of_event(server, style, &event.expect("clap requires one")).await,
        Task::Analyse { name } => fair_play::analyse(server, &name).await,
        Task::CloseCases(subject) => fair_play::close(server, subject).await,
        Task::ImportPuzzles { file } => puzzles::import(server, &file).await,
        Task::SetupLink => site::setup_link(server).await,
        Task::Settings { changes } => settings::change(server, style, &changes).await,
        Task::Words { add, remove } => settings::words(server, add, &remove).await,
        Task::Health => site::health(server, style).await,
        Task::Backups { now } => site::backups(server, style, now).await,
        Task::Download { backup } => site::download(server, &backup).await,
        Task::Round(round) => games::start_round(server, style, round).await,
        Task::Games => games::list(server, style).await,
        Task::Abort(case) => games::end(server, case, Verdict::Aborted).await,
        Task::Adjudicate { case, result } => games::end(server, case, result.into()).await,
        Task::Correct { case, result } => games::correct(server, case, result.into()).await,
        Task::Export { event, form } => games::export(server, &event, form).await,
        Task::Reports { all } => oversight::reports(server, style, all).await,
        Task::Resolve(case) => oversight::resolve(server, case).await,
        Task::Audit { limit } => oversight::audit(server, style, limit).await,
    }
}
