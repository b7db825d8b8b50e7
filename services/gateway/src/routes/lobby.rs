//! The open lobby: read once, or followed on a socket.

use axum::extract::State;
use flagfall_http::{Reply, Routes, Shows};

use super::{auth::Anyone, bodies::Encoded};
use crate::{
    app::{App, lobby},
    socket,
};

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/lobby", Shows::PublicResults, read).get(
        "/ws/lobby",
        Shows::PublicResults,
        socket::lobby::open,
    )
}

async fn read(State(app): State<App>, Anyone(actor): Anyone) -> Reply<Encoded> {
    Ok(Encoded(lobby::read(&app, &actor).await?))
}
