//! The API's types as OpenAPI components.

use utoipa::OpenApi;

use crate::*;

#[derive(OpenApi)]
#[openapi(
    info(title = "flagfall"),
    components(schemas(
        BlockList,
        ChallengeList,
        ChallengeRequest,
        ClientMessage,
        Entry,
        ErrorBody,
        EventList,
        FriendList,
        GameList,
        HistoryPage,
        Leaderboard,
        Login,
        MadePlayers,
        Me,
        MoveList,
        MoveRequest,
        OfferRequest,
        PasswordChange,
        PlayersRequest,
        Profile,
        QueueRequest,
        RatingHistory,
        Registration,
        Removed,
        RoundRequest,
        ServerMessage,
        SignedIn,
        Site,
        TokenList,
        TokenRequest,
        TrafficPage,
        WriteRequest,
    ))
)]
pub struct Schemas;
