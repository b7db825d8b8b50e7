//! Opens WebSockets, cheaply enough to hold tens of thousands.

use std::net::{Ipv4Addr, SocketAddr};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use futures::StreamExt;
use reqwest::Url;
use tokio::net::{TcpSocket, TcpStream, lookup_host};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, client_async_tls_with_config};

use super::{BaseUrl, Event, Push};

const TIMEOUT: Duration = Duration::from_secs(10);
/// Holds a move. The default is 128 KiB a socket, all of it zeroed for every read.
const READ_BUFFER_BYTES: usize = 512;
const SOURCE_ADDRESSES: usize = 250;

pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct Dialer {
    doors: Vec<(String, SocketAddr)>,
    tls: native_tls::TlsConnector,
    process: u8,
}

impl Dialer {
    /// Each load process has its own number, and so its own source addresses.
    pub async fn new(urls: &[BaseUrl], process: u8) -> Result<Self> {
        let mut doors = Vec::new();
        for url in urls.iter().map(BaseUrl::to_string) {
            let address = resolve(&url).await.with_context(|| format!("cannot find the host of {url}"))?;
            doors.push((url.replacen("http", "ws", 1), address));
        }
        Ok(Self { doors, tls: native_tls::TlsConnector::new()?, process })
    }

    /// Consecutive turns go to consecutive URLs.
    pub async fn dial(self: Rc<Self>, turn: usize, path: String) -> Result<Socket> {
        let (url, address) = &self.doors[turn % self.doors.len()];
        let connect = async {
            let stream = self.socket_for(*address, turn)?.connect(*address).await?;
            let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
            let tls = Connector::NativeTls(self.tls.clone());
            anyhow::Ok(client_async_tls_with_config(format!("{url}{path}"), stream, Some(config), Some(tls)).await?.0)
        };
        timeout(TIMEOUT, connect).await.unwrap_or_else(|late| Err(late.into())).with_context(|| url.clone())
    }

    /// Whether the server's first message is `hello`.
    pub async fn greeting(self: Rc<Self>, turn: usize, path: String) -> Result<bool> {
        let mut socket = self.dial(turn, path).await?;
        while let Some(message) = timeout(TIMEOUT, socket.next()).await?.transpose()? {
            if message.is_text() {
                return Ok(matches!(Push::parse(message.to_text()?)?.event, Event::Hello { .. }));
            }
        }
        Ok(false)
    }

    /// On loopback, many source addresses get round the 28,000 ports of one and the server's limit for each.
    fn socket_for(&self, address: SocketAddr, turn: usize) -> Result<TcpSocket> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_nodelay(true)?;
        if address.is_ipv4() && address.ip().is_loopback() {
            socket.bind((Ipv4Addr::new(127, 1, self.process, 1 + (turn % SOURCE_ADDRESSES) as u8), 0).into())?;
        }
        Ok(socket)
    }
}

/// Prefers IPv4, which is where a server on `localhost` listens.
async fn resolve(url: &str) -> Result<SocketAddr> {
    let url = Url::parse(url)?;
    let (host, port) = url.host_str().zip(url.port_or_known_default()).context("it has none")?;
    lookup_host(format!("{host}:{port}")).await?.min_by_key(SocketAddr::is_ipv6).context("it has no address")
}
