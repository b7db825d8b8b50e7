//! An event as files. They show what the public may know, so that passing one on cannot beat a broadcast delay.

use axum::{extract::State, http::header::CONTENT_TYPE};
use flagfall_api::{ApiError, Tag, Viewer, VisibleGame, pgn, sheet};
use flagfall_http::{Reply, Routes, Segment, Shows};
use flagfall_store::NewAuditEntry;

use crate::{App, Gateway, auth::Admin};

#[derive(Debug, Clone, Copy)]
enum Form {
    Results,
    Standings,
    Pgn,
}

pub(super) fn routes() -> Routes<App> {
    let export = |form: Form| {
        move |State(app): State<App>, _: Admin, Segment(tag): Segment<Tag>| async move {
            let (content_type, text) = app.export(tag.as_str(), form).await?;
            Reply::Ok(([(CONTENT_TYPE, content_type)], text))
        }
    };
    Routes::default()
        .get("/admin/events/{tag}/results", Shows::AdminOnly, export(Form::Results))
        .get("/admin/events/{tag}/standings", Shows::AdminOnly, export(Form::Standings))
        .get("/admin/events/{tag}/pgn", Shows::AdminOnly, export(Form::Pgn))
}

impl Gateway {
    async fn export(&self, tag: &str, form: Form) -> Result<(&'static str, String), ApiError> {
        let summary = self.store.event_summary(tag, self.clock.now()).await?;
        if summary.game_count == 0 {
            return Err(ApiError::no_such_event());
        }
        let (action, file) = match form {
            Form::Standings => ("export_standings", (sheet::CONTENT_TYPE, sheet::standings(&summary))),
            Form::Results => ("export_results", (sheet::CONTENT_TYPE, sheet::results(&self.whole_event(tag).await?))),
            Form::Pgn => ("export_pgn", (pgn::CONTENT_TYPE, pgn::write_event(&self.whole_event(tag).await?))),
        };
        self.store.audit(NewAuditEntry::new(action, format!("event: {tag}"))).await?;
        Ok(file)
    }

    async fn whole_event(&self, tag: &str) -> Result<Vec<VisibleGame>, ApiError> {
        self.visible_games(&self.store.latest_event_games(tag, u32::MAX as usize).await?, Viewer::Public).await
    }
}
