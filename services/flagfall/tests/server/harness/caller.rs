//! Someone who makes HTTP requests: a visitor, a player's device or the administrator.

use std::{
    net::IpAddr,
    sync::{
        LazyLock,
        atomic::{AtomicU16, Ordering::Relaxed},
    },
};

use native_tls::TlsConnector;
use reqwest::{Client, ClientBuilder, Method};
use serde_json::Value;

use super::{PATIENCE, Socket};

#[derive(Clone)]
pub struct Caller {
    pub address: String,
    pub name: String,
    pub token: String,
    pub device: String,
    http: Client,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub text: String,
}

impl Caller {
    pub fn http() -> Client {
        Self::http_builder().build().unwrap()
    }

    fn http_builder() -> ClientBuilder {
        // Without kept connections, a request after a restart cannot meet a dead one.
        let builder = Client::builder().no_proxy().timeout(PATIENCE).pool_max_idle_per_host(0);
        // Making one loads the system's roots, which takes longer than most tests.
        static TLS: LazyLock<TlsConnector> = LazyLock::new(|| TlsConnector::new().unwrap());
        builder.tls_backend_preconfigured(TLS.clone())
    }

    pub fn new(address: &str, token: &str) -> Self {
        Self {
            address: address.into(),
            name: String::new(),
            token: token.into(),
            device: "a".into(),
            http: Self::http(),
        }
    }

    /// From a reply that has a token and a name.
    pub fn signed_in(&self, reply: &Value) -> Self {
        let name = reply.get("player").unwrap_or(reply)["name"].as_str().unwrap_or(&self.name);
        Self { name: name.into(), token: reply["token"].as_str().unwrap().into(), ..self.clone() }
    }

    pub fn on_device(&self, device: &str) -> Self {
        Self { device: device.into(), ..self.clone() }
    }

    /// On a loopback address that no other caller has, and so with limits of its own.
    pub fn elsewhere(&self) -> Self {
        static MOVED: AtomicU16 = AtomicU16::new(1);
        let [high, low] = MOVED.fetch_add(1, Relaxed).to_be_bytes();
        let http = Self::http_builder().local_address(IpAddr::from([127, 100, high, low])).build().unwrap();
        Self { http, ..self.clone() }
    }

    pub fn through(&self, address: &str) -> Self {
        Self { address: address.into(), ..self.clone() }
    }

    /// A null body is none.
    pub fn request(&self, method: Method, path: &str, body: &Value) -> reqwest::RequestBuilder {
        let request = self.http.request(method, format!("http://{}{path}", self.address));
        let request = if self.token.is_empty() { request } else { request.bearer_auth(&self.token) };
        if body.is_null() { request } else { request.json(body) }.header("x-device-id", &self.device)
    }

    pub async fn call(&self, method: Method, path: &str, body: Value) -> Response {
        let reply = self.request(method, path, &body).send().await.unwrap();
        Response { status: reply.status().as_u16(), text: reply.text().await.unwrap() }
    }

    pub async fn get(&self, path: &str) -> Response {
        self.call(Method::GET, path, Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Response {
        self.call(Method::POST, path, body).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Response {
        self.call(Method::PUT, path, body).await
    }

    pub async fn delete(&self, path: &str) -> Response {
        self.call(Method::DELETE, path, Value::Null).await
    }

    pub fn socket_url(&self) -> String {
        format!("ws://{}/ws/chess?token={}&device_id={}", self.address, self.token, self.device)
    }

    /// Its `hello` has been read.
    pub async fn socket(&self) -> Socket {
        let mut socket = Socket::open(&self.socket_url()).await;
        socket.next_of("hello").await;
        socket
    }
}

impl Response {
    /// The JSON of a success, or null if it has no body.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{self:?}");
        if self.text.is_empty() { Value::Null } else { serde_json::from_str(&self.text).unwrap() }
    }

    /// An error's reason, or else its code.
    #[track_caller]
    pub fn reason(&self) -> String {
        let body: Value = serde_json::from_str(&self.text).unwrap_or_default();
        body["error"]["reason"].as_str().map_or_else(|| self.code(), String::from)
    }

    /// An error's code, or `ok`.
    #[track_caller]
    pub fn code(&self) -> String {
        if self.status < 300 {
            return "ok".into();
        }
        let body: Value = serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("{self:?} is no JSON"));
        body["error"]["code"].as_str().unwrap().into()
    }
}
