//! Routes, each with a declaration of what it can show of a game. A test holds every route to its declaration,
//! because one leak through the broadcast delay is enough to feed a cheater.

use axum::{
    Router,
    handler::Handler,
    http::Method,
    routing::{MethodFilter, on},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shows {
    /// No move, clock or result, and nothing that follows from one.
    NoGame,
    /// Only games that the caller plays in.
    OwnGames,
    /// Others' games, as `flagfall_model::Record::seen_by` lets the caller see them.
    PublicGames,
    /// What games add up to, counting each only from when its end is public.
    PublicResults,
    /// What an analyst has made of games. It gets only those that are settled, and so whose end is public.
    SettledGames,
    /// Anything. It takes the admin token, or a role.
    AdminOnly,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    pub method: Method,
    pub path: String,
    pub shows: Shows,
}

pub struct Routes<S> {
    pub router: Router<S>,
    pub declared: Vec<Route>,
}

impl<S: Clone + Send + Sync + 'static> Default for Routes<S> {
    fn default() -> Self {
        Self { router: Router::new(), declared: Vec::new() }
    }
}

impl<S: Clone + Send + Sync + 'static> Routes<S> {
    pub fn on<T: 'static>(mut self, method: Method, path: &str, shows: Shows, handler: impl Handler<T, S>) -> Self {
        let filter = MethodFilter::try_from(method.clone()).expect("routes use the standard methods");
        self.router = self.router.route(path, on(filter, handler));
        self.declared.push(Route { method, path: path.into(), shows });
        self
    }

    pub fn get<T: 'static>(self, path: &'static str, shows: Shows, handler: impl Handler<T, S>) -> Self {
        self.on(Method::GET, path, shows, handler)
    }

    pub fn post<T: 'static>(self, path: &'static str, shows: Shows, handler: impl Handler<T, S>) -> Self {
        self.on(Method::POST, path, shows, handler)
    }

    pub fn put<T: 'static>(self, path: &'static str, shows: Shows, handler: impl Handler<T, S>) -> Self {
        self.on(Method::PUT, path, shows, handler)
    }

    pub fn delete<T: 'static>(self, path: &'static str, shows: Shows, handler: impl Handler<T, S>) -> Self {
        self.on(Method::DELETE, path, shows, handler)
    }

    /// The same routes, with this before each path.
    pub fn under(mut self, prefix: &str) -> Self {
        self.declared.iter_mut().for_each(|route| route.path.insert_str(0, prefix));
        Self { router: Router::new().nest(prefix, self.router), ..self }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.router = self.router.merge(other.router);
        self.declared.extend(other.declared);
        self
    }
}
