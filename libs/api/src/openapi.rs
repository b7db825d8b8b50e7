//! The OpenAPI document. Its schemas are derived from the types, and a test holds its routes to those that are served.

mod admin;
mod route;
mod site;
mod tournaments;

use utoipa::ToSchema;
pub use utoipa::openapi::OpenApi;
use utoipa::openapi::{
    ComponentsBuilder, Info, OpenApiBuilder, Paths, RefOr, Schema, Tag,
    security::{Http, HttpAuthScheme, SecurityScheme},
};

use self::route::{Access, Schemas};
pub use self::route::{Route, route};
use crate::{ClientMessage, ErrorBody, LobbyMessage, LobbyRequest, PerMove, ServerMessage, TimeControl};

const DESCRIPTION: &str = "Ids are strings, times are milliseconds unless a name ends in `_s`, and unknown fields are \
    ignored. The header `X-Device-Id` names a player's device; without it, the token is the device. \
    Where no token is needed, `?public=true` answers as to a visitor, whoever asks. \
    A socket carries JSON text frames: `ClientMessage` from the client, and `ServerMessage` from the server.";

/// The routes under one heading.
pub struct Section {
    name: &'static str,
    description: &'static str,
    routes: Vec<Route>,
    error: fn(&mut Schemas) -> RefOr<Schema>,
}

impl Section {
    /// Its routes fail with an `E`.
    pub fn new<E: ToSchema>(name: &'static str, description: &'static str, routes: Vec<Route>) -> Self {
        Self { name, description, routes, error: Schemas::refer::<E> }
    }
}

/// `adapter` describes another site's API that this one serves too.
pub fn document(adapter: Section) -> OpenApi {
    let own = Section::new::<ErrorBody>;
    let sections = [
        own("Accounts", "Signing in, and one's own account.", site::accounts()),
        own("Signing in", "Sessions, a second factor, mail and an OpenID provider.", site::signing_in()),
        own("Lobby", "The queue, challenges, and who waits in them.", site::lobby()),
        own("Games", "Reading a game, and playing it over HTTP.", site::games()),
        own("Records", "What games add up to. All of it waits for a game's broadcast delay.", site::records()),
        own("Tournaments", "Everyone but the arbiter sees them after their broadcast delay.", tournaments::routes()),
        own("Puzzles", "One from a game here exists only once that game's end is public.", site::puzzles()),
        own("Sockets", "Playing and watching over WebSocket.", site::sockets()),
        adapter,
        own("Console", "For members who have a role. A personal token carries none.", admin::console()),
        own("Administration", "On the admin listener only.", admin::routes()),
    ];
    let mut paths = Paths::new();
    let mut schemas = Schemas::default();
    let mut tags = Vec::new();
    for Section { name, description, routes, error } in sections {
        let error = error(&mut schemas);
        routes.into_iter().for_each(|route| route.add_to(&mut paths, &mut schemas, name, &error));
        let mut tag = Tag::new(name);
        tag.description = Some(description.into());
        tags.push(tag);
    }
    schemas.refer::<TimeControl>();
    schemas.refer::<PerMove>();
    schemas.refer::<LobbyRequest>();
    schemas.refer::<LobbyMessage>();
    schemas.refer::<ClientMessage>();
    schemas.refer::<ServerMessage>();

    let bearer = || SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = ComponentsBuilder::new()
        .schemas_from_iter(schemas.0)
        .security_scheme(Access::PLAYER_TOKEN, bearer())
        .security_scheme(Access::ADMIN_TOKEN, bearer());
    let mut info = Info::new("flagfall", env!("CARGO_PKG_VERSION"));
    info.description = Some(DESCRIPTION.into());
    OpenApiBuilder::new().info(info).paths(paths).components(Some(components.build())).tags(Some(tags)).build()
}
