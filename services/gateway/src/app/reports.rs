//! Players' reports of their opponents: filing them, and working through them.

use flagfall_api::Code;
use flagfall_game::GameId;
use flagfall_model::{Complaint, Remark, Report, StaffRole, Viewer, VisibleGame};
use flagfall_store::{ChatLine, FiledReport};

use super::{
    actor::{Actor, Player},
    error::Result,
    games,
    gateway::App,
    replaying::{self, Render},
};

/// Reports, the latest first, with the games that they are about and those games' chat.
pub struct Docket {
    pub reports: Vec<FiledReport>,
    pub games: Vec<VisibleGame>,
    pub chat: Vec<ChatLine>,
}

pub async fn file(app: &App, player: &Player, game: GameId, reason: Complaint, text: Option<Remark>) -> Result<()> {
    let (setup, by) = games::own(app, player, game).await?;
    app.limits.contact(player.id())?;
    let report = Report { game, by, reason, text: text.map(|text| text.to_string()), at: app.clock.now() };
    Ok(app.directory.file_report([player.id(), setup.seats[!by].player], report).await?)
}

pub async fn list<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    with_resolved: bool,
    render: impl Render<Docket, T>,
) -> Result<T> {
    actor.require(StaffRole::Moderator)?;
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let reports = replayer.app.directory.reports(with_resolved).await?;
        let mut ids = Vec::from_iter(reports.iter().map(|report| report.latest.game));
        ids.sort_unstable();
        ids.dedup();
        let games = replayer.games(&ids, Viewer::Public).await?;
        Ok(render(Docket { reports, games, chat: replayer.app.bridge.chats(&ids).await? }, replayer.app.clock.now()))
    });
    read.await
}

pub async fn resolve(app: &App, actor: &Actor, game: GameId, reason: &str) -> Result<()> {
    actor.require(StaffRole::Moderator)?;
    if app.directory.resolve_reports(game, actor.entry("resolve_reports", reason)).await? {
        Ok(())
    } else {
        Err(Code::NotFound.because("This game has no open report.").into())
    }
}
