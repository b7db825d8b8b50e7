//! The OpenAPI document. Its schemas are derived from the types, and a test holds its routes to those that are served.

mod admin;
mod lichess;
mod route;
mod site;

use utoipa::openapi::{
    ComponentsBuilder, Info, OpenApi, OpenApiBuilder, Paths, Tag,
    security::{Http, HttpAuthScheme, SecurityScheme},
};

use self::route::{Access, Route, Schemas};
use crate::{ClientMessage, ErrorBody, ServerMessage};

const DESCRIPTION: &str = "Ids are strings, times are milliseconds unless a name ends in `_s`, and unknown fields are \
    ignored. The header `X-Device-Id` names a player's device; without it, the token is the device. \
    A socket carries JSON text frames: `ClientMessage` from the client, and `ServerMessage` from the server.";

pub fn document() -> OpenApi {
    let sections: [(&str, &str, Vec<Route>); 7] = [
        ("Accounts", "Signing in, and one's own account.", site::accounts()),
        ("Lobby", "The queue and challenges.", site::lobby()),
        ("Games", "Reading a game, and playing it over HTTP.", site::games()),
        ("Records", "What games add up to. All of it waits for a game's broadcast delay.", site::records()),
        ("Sockets", "Playing and watching over WebSocket.", site::sockets()),
        ("Lichess", "The Board and Bot API. Fields come as a form, as JSON or in the query.", lichess::routes()),
        ("Administration", "On the admin listener only.", admin::routes()),
    ];
    let mut paths = Paths::new();
    let mut schemas = Schemas::default();
    let mut tags = Vec::new();
    for (name, description, routes) in sections {
        let error =
            if name == "Lichess" { schemas.refer::<crate::lichess::Error>() } else { schemas.refer::<ErrorBody>() };
        routes.into_iter().for_each(|route| route.add_to(&mut paths, &mut schemas, name, &error));
        let mut tag = Tag::new(name);
        tag.description = Some(description.into());
        tags.push(tag);
    }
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
