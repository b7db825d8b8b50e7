//! The admin listener's routes.

mod exports;
mod games;
mod lists;
mod load_tests;
mod members;
mod oversight;
mod request;

use flagfall_http::Routes;

use crate::app::App;

pub(super) fn routes() -> Routes<App> {
    [exports::routes, games::routes, lists::routes, load_tests::routes, members::routes, oversight::routes]
        .into_iter()
        .fold(Routes::default(), |all, more| all.merge(more()))
}
